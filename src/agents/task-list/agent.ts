// Keeps Google Tasks in step with the owner's todos and promises, in both directions.

import {
  type AgentContext,
  type AgentMemory,
  agentSwitches,
  clip,
  DAY,
  defineAgent,
  type Effect,
  fingerprint,
  flag,
  isMailroomMail,
  labelledBy,
  type Matter,
  type Message,
  MINUTE,
  PROMISE,
  RESTORED,
  rememberAll,
  retry,
  setMatter,
  type Thread,
  type TickedTask,
  titled,
  unlinked,
  whileSet,
  zip,
} from '../../sdk';

const taskSettings = {
  ...agentSwitches('TASKS'),
  enabled: titled(
    'Switched on',
    flag('TASKS_ENABLED', false, 'Each todo and promise becomes a Google Task. Needs deploy --with tasks.'),
  ),
};

const TODO = 'todo';
const OPEN = 'open:';
const TICKS_READ = 'ticksReadAt';
const TICKS_ASKED = 'ticksAskedAt';
/** A task that has been open for a while is seldom ticked just now, and asking costs every idle run a request. */
const ASK = { notBefore: MINUTE / 2, inEveryRunFor: 15 * MINUTE, thenEvery: 30 * MINUTE };
const TAKEN_AT_START = 50;
/** As many open tasks as fit the agent's memory. Older ones are found again in Google's list. */
const MOST_REMEMBERED = 160;
/** When that list is next read. Set only while some open task is not remembered. */
const NEXT_LISTING = 'nextListingAt';
/** A request lists 100 tasks, so this keeps the listings to under 900 requests a day, however long the list is. */
const PAUSE_PER_LISTED_TASK = 1000;

/** A thread has at most one task of each kind. */
interface Task {
  threadId: string;
  key: typeof TODO | 'promise';
}

/** When an open task was last written, and a fingerprint of what it said. */
type Written = [at: number, version: string];

const idOf = ({ threadId, key }: Pick<TickedTask, 'threadId' | 'key'>): string => `${threadId} ${key}`;

function taskWithId(id: string): Task {
  const [threadId = '', key] = id.split(' ');
  return { threadId, key: key === TODO ? TODO : 'promise' };
}

function tasksIn(threadId: string, has: Record<Task['key'], unknown>): Task[] {
  return ([TODO, 'promise'] as const).filter((key) => has[key]).map((key) => ({ threadId, key }));
}

/** A todo that new mail has turned into a question is not done yet. */
const isClosed = ({ key }: Task, matter: Matter): boolean => (key === TODO ? !matter.owed : !matter.promise);

function factsOf({ key, threadId }: Task, matter?: Matter): { messageId: string; due?: string; what?: string } {
  if (key !== TODO && matter?.promise) return matter.promise;
  return { messageId: matter?.messageId ?? threadId, due: matter?.due };
}

const versionOf = (task: Task, matter?: Matter): string => fingerprint(JSON.stringify(factsOf(task, matter)));

function titleOf(message: Message, promised: string | undefined): string {
  const { name, email } = (promised && message.to[0]) || message.from;
  return `${clip(unlinked(promised ?? message.subject, [message]), 150) || '(no subject)'} (${clip(name || email, 60)})`;
}

/** Adds or updates these tasks, and enters them in `open`. */
function write(tasks: Task[], open: Map<string, Written>, context: AgentContext): Effect[] {
  if (tasks.length === 0) return [];
  const facts = tasks.map((task) => factsOf(task, context.matter(task.threadId)));
  const messages = context.mail.headers(facts.map(({ messageId }) => messageId));
  return zip(zip(tasks, facts), messages).flatMap(([[task, { what, due }], read]): Effect[] => {
    if (!read.ok && read.error.code !== 'not-found') return retry({ id: task.threadId }, read.error);
    open.delete(idOf(task));
    if (!read.ok || isMailroomMail(read.value, context.mail.owner())) return [];
    open.set(idOf(task), [context.now, versionOf(task, context.matter(task.threadId))]);
    const reason = task.key === TODO ? 'It is a todo.' : 'You promised it.';
    return [{ kind: 'task', ...task, title: titleOf(read.value, what), due, reason }];
  });
}

function newTasks(threads: Thread[], context: AgentContext): Task[] {
  return threads.flatMap((thread) => {
    const matter = context.matter(thread.id);
    const raised = thread.changes.flatMap((change) => (change.kind === 'matter' ? [change.label] : []));
    if (raised.includes(RESTORED))
      return tasksIn(thread.id, { todo: matter?.owed === 'task', promise: matter?.promise });
    return tasksIn(thread.id, { todo: labelledBy(thread, TODO), promise: raised.includes(PROMISE) && matter?.promise });
  });
}

const completion = (task: Task): Effect => ({ kind: 'task', ...task, done: true, reason: 'The matter is closed.' });

/** A tick from before the task was last written, or before new mail came, was meant for what it said then. */
function afterTick(tick: TickedTask, open: Map<string, Written>, context: AgentContext): Effect[] {
  const { threadId, key, at } = tick;
  const [writtenAt] = open.get(idOf(tick)) ?? [];
  const [task, matter] = [taskWithId(idOf(tick)), context.matter(threadId)];
  if (writtenAt === undefined || at < writtenAt || (key === TODO && at < (matter?.at ?? 0))) return [];
  open.delete(idOf(tick));
  // Completing a ticked task notes in Google's list that this tick has been acted on.
  if (matter && isClosed(task, matter)) return [completion(task)];
  if (key !== TODO) return [completion(task), setMatter(threadId, { promise: null })];
  return [
    completion(task),
    { kind: 'label', threadId, add: [], remove: [TODO], reason: 'You ticked its task.' },
    setMatter(threadId, { displacedTask: null }),
  ];
}

/** Completes the tasks whose matter has closed, and rewrites those whose date or mail has changed. */
function keepInStep(open: Map<string, Written>, context: AgentContext): Effect[] {
  const changed: Task[] = [];
  const completed = [...open].flatMap(([id, [, version]]): Effect[] => {
    const task = taskWithId(id);
    const matter = context.matter(task.threadId);
    if (!matter) return [];
    if (!isClosed(task, matter)) {
      // A record that the ledger has forgotten and rebuilt knows less than the task does.
      const isKnown = task.key !== TODO || matter.messageId !== undefined;
      if (isKnown && versionOf(task, matter) !== version) changed.push(task);
      return [];
    }
    open.delete(id);
    return [completion(task)];
  });
  return [...completed, ...write(changed, open, context)];
}

function rememberOpen(open: Map<string, Written>, memory: AgentMemory, nextListingAt: number | undefined): Effect[] {
  const value = open.size > MOST_REMEMBERED ? (nextListingAt ?? 0) : nextListingAt;
  return [
    ...rememberAll(OPEN, [...open].slice(-MOST_REMEMBERED), memory),
    ...(value === memory.recall(NEXT_LISTING) ? [] : [{ kind: 'remember' as const, key: NEXT_LISTING, value }]),
  ];
}

/** Gives `work` the open tasks to change, and remembers what it leaves. */
function withOpenTasks({ memory }: AgentContext, work: (open: Map<string, Written>) => Effect[]): Effect[] {
  const open = memory.recallAll<Written>(OPEN);
  return [...work(open), ...rememberOpen(open, memory, memory.recall<number>(NEXT_LISTING))];
}

/** The remembered tasks, after those that only Google still knows: the open ones, and the newly ticked. */
function withForgotten(ticks: TickedTask[], context: AgentContext): Map<string, Written> {
  const remembered = context.memory.recallAll<Written>(OPEN);
  // An open task comes last, so that its time replaces that of an older tick in the same thread.
  const forgotten = [...ticks, ...context.readBack('task')]
    .filter((listed) => !remembered.has(idOf(listed)))
    .map((listed): [string, Written] => {
      const [task, matter] = [taskWithId(idOf(listed)), context.matter(listed.threadId)];
      const isUpToDate = listed.due === factsOf(task, matter).due;
      return [idOf(task), [listed.at, isUpToDate ? versionOf(task, matter) : '']];
    });
  return new Map([...forgotten, ...remembered]);
}

function isTimeToAsk(open: Map<string, Written>, { memory, now }: AgentContext): boolean {
  const ages = [...open.values()].map(([writtenAt]) => now - writtenAt).filter((age) => age > ASK.notBefore);
  const isDue = now - (memory.recall<number>(TICKS_ASKED) ?? 0) >= ASK.thenEvery;
  return ages.some((age) => isDue || age < ASK.inEveryRunFor);
}

/** Asks Google only while a task is open, for the ticks of the last day or two. */
function syncTasks(context: AgentContext): Effect[] {
  const { memory, now } = context;
  const [since = 0, listingAt] = [memory.recall<number>(TICKS_READ), memory.recall<number>(NEXT_LISTING)];
  const remembered = memory.recallAll<Written>(OPEN);
  if (remembered.size === 0 && listingAt === undefined) return [];

  const isListing = listingAt !== undefined && listingAt <= now;
  const isAsking = isListing || isTimeToAsk(remembered, context);
  const ticks = isAsking ? context.readBack('task', since) : [];
  const open = isListing ? withForgotten(ticks, context) : remembered;
  const effects = [...ticks.flatMap((tick) => afterTick(tick, open, context)), ...keepInStep(open, context)];
  const afterListing = open.size > MOST_REMEMBERED ? now + open.size * PAUSE_PER_LISTED_TASK : undefined;
  return [
    ...effects,
    ...rememberOpen(open, memory, isListing ? afterListing : listingAt),
    ...(isAsking ? [{ kind: 'remember' as const, key: TICKS_ASKED, value: now }] : []),
    ...(isAsking && now - since > 2 * DAY ? [{ kind: 'remember' as const, key: TICKS_READ, value: now - DAY }] : []),
  ];
}

function addTasks(threads: Thread[], context: AgentContext): Effect[] {
  return withOpenTasks(context, (open) => write(newTasks(threads, context), open, context));
}

/** When the switch is first turned on, the most pressing of what is already open becomes tasks too. */
function start(context: AgentContext): Effect[] {
  const pressing = context
    .matters()
    .flatMap(({ threadId, owed, promise }) => tasksIn(threadId, { todo: owed === 'task', promise }))
    .slice(0, TAKEN_AT_START);
  return withOpenTasks(context, (open) => {
    const missing = pressing.filter((task) => !open.has(idOf(task)));
    return [...write(missing, open, context), { kind: 'remember', key: TICKS_READ, value: context.now - DAY }];
  });
}

function catchUp(context: AgentContext): Effect[] {
  if (context.unfinished().length > 0) return addTasks(context.unfinished(), context);
  if (context.memory.recall(TICKS_READ) === undefined) return start(context);
  return syncTasks(context);
}

export const taskList = defineAgent({
  id: 'task-list',
  name: 'Google Tasks',
  settings: taskSettings,
  // After the agents that close matters, so that their tasks are completed in the same run.
  order: 200,
  uses: [TODO],
  watches: whileSet(taskSettings.enabled, [TODO, PROMISE, RESTORED]),
  may: ['task', 'label'],
  onLabel: addTasks,
  postLabel: catchUp,
});
