import {
  type AgentContext,
  agentSwitches,
  attempt,
  defineAgent,
  type Effect,
  emailAddress,
  inOrderOfArrival,
  isMailroomMail,
  labelledBy,
  last,
  type Message,
  type Owner,
  retry,
  type Settings,
  skip,
  speakerOf,
  type Thread,
  zip,
} from '../../sdk';

export const todoForwarderSettings = {
  ...agentSwitches('TODO_FORWARDER'),
  email: {
    ...emailAddress('TODO_FORWARDER_EMAIL', "Each new todo is forwarded here, such as to your task app's address."),
    fallbackText: 'off',
  },
};

export const FORWARDED = 'todo-forwarded';

/** To read the thread and its attachments, send, and label. */
const UNITS = 330;

const isNewTodo = (thread: Thread): boolean =>
  labelledBy(thread, 'todo') !== undefined && !thread.labels.includes(FORWARDED);

export const unitsToForward = (thread: Thread): number => (isNewTodo(thread) ? UNITS : 0);

/** The task is in what others wrote last. Failing that, it is the owner's own mail. */
function taskIn(messages: Message[], owner: Owner): Message | undefined {
  const candidates = messages.filter((message) => !isMailroomMail(message, owner));
  return last(candidates.filter((message) => speakerOf(message, owner) === 'other')) ?? last(candidates);
}

function forward(thread: Thread, conversation: Message[], { mail, memory }: AgentContext): Effect[] {
  // Gmail still shows the label when the ledger has long forgotten the thread.
  if (conversation.some(({ labels }) => labels.includes(FORWARDED))) return [];
  const original = taskIn(inOrderOfArrival(conversation, thread), mail.owner());
  if (!original) return skip(thread, "Mailroom's own mail, drafts, spam and trash are not forwarded.");
  if (memory.note(thread.id) === original.id && labelledBy(thread, 'todo') !== 'owner') return [];

  const threadId = thread.id;
  const reason = 'It is a new todo.';
  return [
    {
      kind: 'forward',
      threadId,
      original,
      to: todoForwarderSettings.email,
      note: 'A new todo, forwarded by Mailroom.',
      reason,
      afterwards: [
        { kind: 'label', threadId, add: [FORWARDED], remove: [], reason },
        { kind: 'note', threadId, value: original.id },
      ],
    },
  ];
}

export function forwardTodos(threads: Thread[], context: AgentContext): Effect[] {
  const todos = context.settings.get(todoForwarderSettings.email) ? threads.filter(isNewTodo) : [];
  return zip(todos, context.mail.conversations(todos.map(({ id }) => id))).flatMap(([thread, read]) =>
    read.ok ? forward(thread, read.value, context) : retry(thread, read.error),
  );
}

/** Without an address nothing is queued, so setting one forwards no old todos. With a mistyped one, todos wait. */
function watchedLabels(settings: Settings): string[] {
  const address = attempt(() => settings.get(todoForwarderSettings.email));
  return address.ok && address.value === undefined ? [] : ['todo'];
}

export const todoForwarder = defineAgent({
  id: 'todo-forwarder',
  name: 'Todo forwarder',
  settings: todoForwarderSettings,
  labels: [{ name: FORWARDED, color: '#cccccc' }],
  watches: watchedLabels,
  may: ['send', 'label'],
  unitsFor: unitsToForward,
  onLabel: (threads, context) => forwardTodos(threads, context),
  postLabel: (context) => forwardTodos(context.unfinished(), context),
});
