import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { last, zip } from '../../core/lists';
import { inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import type { Message, Owner } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { speakerOf } from '../../mail/turns';
import { todoForwarderSettings } from './settings';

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
