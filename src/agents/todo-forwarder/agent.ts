import {
  type AgentContext,
  agentSwitches,
  batchOf,
  defineAgent,
  type Effect,
  emailAddress,
  inOrderOfArrival,
  isMailroomMail,
  labelledBy,
  last,
  type Message,
  type Owner,
  readConversations,
  skip,
  soleMessageOf,
  speakerOf,
  type Thread,
  whileSet,
} from '../../sdk';

const todoForwarderSettings = {
  ...agentSwitches('TODO_FORWARDER'),
  email: {
    ...emailAddress('TODO_FORWARDER_EMAIL', "Each new todo is forwarded here, such as to your task app's address."),
    title: 'Forward to',
    fallbackText: 'off',
  },
};

const TODO = 'todo';
const FORWARDED = 'todo-forwarded';

const isNewTodo = (thread: Thread): boolean =>
  labelledBy(thread, TODO) !== undefined && !thread.labels.includes(FORWARDED);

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
  if (memory.note(thread.id) === original.id && labelledBy(thread, TODO) !== 'owner') return [];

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

function forwardTodos(threads: Thread[], context: AgentContext): Effect[] {
  const todos = context.settings.get(todoForwarderSettings.email) ? threads.filter(isNewTodo) : [];
  return batchOf(todos).stepWith(
    (batch) =>
      readConversations(
        batch.map((each) => ({ threadId: each.id, messageIds: soleMessageOf(each) })),
        context.mail,
      ),
    (thread, conversation) => forward(thread, conversation, context),
  ).effects;
}

export const todoForwarder = defineAgent({
  id: 'todo-forwarder',
  name: 'Todo forwarder',
  settings: todoForwarderSettings,
  labels: [{ name: FORWARDED, color: '#cccccc' }],
  watches: whileSet(todoForwarderSettings.email, [TODO]),
  may: ['send', 'label'],
  readsMail: isNewTodo,
  onLabel: forwardTodos,
  postLabel: (context) => forwardTodos(context.unfinished(), context),
});
