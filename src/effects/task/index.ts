/**
 * Adding and completing Google Tasks. Tasks takes no id from its caller, so each of ours has a marker in its notes, and
 * the list itself is the record of what was added.
 */

import { isDay } from '../../core/due-dates';
import { type AnyEffectType, defineEffect, type EffectServices, type ReadingServices } from '../../core/effect-type';
import { attempt, hasCode, MailroomError, unwrap } from '../../core/errors';
import { hash } from '../../core/fingerprint';
import { lazy } from '../../core/lists';
import type { ListedTask, TaskEffect } from '../../core/outside-effects';
import type { Intent } from '../../core/records';
import { DAY, MINUTE } from '../../core/time';
import type { Query } from '../../google/api';
import { withoutLiveLinks } from '../../mail/model-text';
import { threadLink } from '../../mail/owner';
import { visibleLine } from '../../mail/plain-text';
import { clip } from '../../mail/text';
import { defineReversal, executionCache, getJson, sendJson, unlessGone, untilOutage } from '../shared';

const TASKS = 'https://tasks.googleapis.com/tasks/v1/lists/@default/tasks';
const LONGEST_TITLE = 300;
const CLOCK_SLACK = 5 * MINUTE;
/** How far back a task that the owner ticked is looked for. Agents act on a tick well within this time. */
const TICKED_WITHIN = 7 * DAY;

interface Task {
  id: string;
  title?: string;
  notes?: string;
  due?: string | null;
  status?: string;
  completed?: string;
  updated?: string;
  deleted?: boolean;
}

/** Without `wanted`, the task is to be completed. */
interface TaskChange {
  key: string;
  wanted?: { title: string; due?: string; link: string };
}

interface TaskReceipt {
  id: string;
  change: 'added' | 'updated' | 'completed' | 'none';
}

// The list

function listTasks(query: Query, services: ReadingServices): Task[] {
  const tasks: Task[] = [];
  let pageToken: string | undefined;
  do {
    const read = attempt(() =>
      getJson<{ items?: Task[]; nextPageToken?: string }>(services, TASKS, { ...query, maxResults: 100, pageToken }),
    );
    // The host is on the allowlist only when the scope is in the manifest.
    if (!read.ok && hasCode(read.error, 'setting'))
      throw new MailroomError('setting', 'Mailroom may not use Google Tasks yet; run "mailroom deploy --with tasks".');
    const page = unwrap(read);
    tasks.push(...(page.items ?? []));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return tasks;
}

const changedSince = (time: number): Query => ({
  updatedMin: new Date(time).toISOString(),
  showCompleted: true,
  showHidden: true,
});

// The marker

const MARKER = /\[mailroom ([^\s/]+)\/([^\s/]+)\/([^\s/]*) (\w+)\]/;
/**
 * One of these lines ends the notes of a task that its agent has finished with. So no tick counts twice, and a task
 * that the owner opens again stays open, whatever the agent has had to forget.
 */
const CLOSED = '\nCompleted by Mailroom.';
const RELEASED = '\nMailroom no longer follows this task.';

const ownNotes = ({ notes = '' }: Task): string => notes.replace(CLOSED, '').replace(RELEASED, '');

const isFollowed = (task: Task): boolean => ownNotes(task) === task.notes;

const nameOf = ({ agent, threadId = '', key }: Intent<TaskChange>): string =>
  [agent, threadId, key].map(encodeURIComponent).join('/');

const hasName = ({ notes }: Task, name: string): boolean => notes?.includes(`[mailroom ${name} `) === true;

const markOf = ({ title, due }: Omit<Task, 'id'>, link: string): string =>
  hash(JSON.stringify([title, due?.slice(0, 10) ?? '', link]));

/** The marker ends with a hash of all else that we wrote, which shows whether the owner has edited the task. */
function isUntouched(task: Task): boolean {
  const notes = ownNotes(task);
  return MARKER.exec(notes)?.[4] === markOf(task, notes.replace(MARKER, '').trim());
}

function fieldsFor(name: string, { title, due, link }: NonNullable<TaskChange['wanted']>): Omit<Task, 'id'> {
  const notes = `${link}\n\n[mailroom ${name} ${markOf({ title, due }, link)}]`;
  return { title, notes, due: due && `${due}T00:00:00.000Z` };
}

// Writing

function prepareTask(effect: TaskEffect, { mail }: EffectServices): TaskChange {
  const { key = '', threadId } = effect;
  if (effect.done) return { key };
  const title = clip(withoutLiveLinks(visibleLine(effect.title)), LONGEST_TITLE) || 'See this mail';
  const due = effect.due && isDay(effect.due) ? effect.due : undefined;
  return { key, wanted: { title, due, link: threadLink(mail.owner().email, threadId) } };
}

function patch(id: string, changes: Omit<Task, 'id'>, services: EffectServices): void {
  sendJson(services, 'patch', `${TASKS}/${id}`, changes);
}

/** The list, each part read once for all the writes. */
interface Lists {
  open(): Task[];
  recent(): Task[];
}

function applyChange(intent: Intent<TaskChange>, lists: Lists, services: EffectServices): TaskReceipt {
  const name = nameOf(intent);
  const followedIn = (tasks: Task[]): Task | undefined => tasks.find((each) => hasName(each, name) && isFollowed(each));
  const followed = followedIn(lists.open());
  if (!intent.wanted) {
    const { id = '', notes } = followed ?? followedIn(lists.recent()) ?? {};
    if (id)
      patch(id, followed ? { status: 'completed', notes: notes + CLOSED } : { notes: notes + RELEASED }, services);
    return { id, change: followed ? 'completed' : 'none' };
  }

  const fields = fieldsFor(name, intent.wanted);
  const task = followed ?? lists.open().find((each) => hasName(each, name));
  if (!task) return { id: sendJson<Task>(services, 'post', TASKS, fields).id, change: 'added' };
  const { id } = task;
  const changes = isUntouched(task) ? { ...fields, due: fields.due ?? null } : { notes: ownNotes(task) };
  if (changes.notes === task.notes) return { id, change: 'none' };
  patch(id, changes, services);
  return { id, change: 'updated' };
}

const recentTasks = executionCache<Task[]>();

/** A task that the owner has ticked or deleted since is found too, and so does not come back. */
function findTask(intent: Intent<TaskChange>, services: EffectServices): TaskReceipt | undefined {
  // Completing a task twice does no harm.
  if (!intent.wanted) return undefined;
  const recent = recentTasks(services);
  const since = intent.at - CLOCK_SLACK;
  const cacheKey = String(Math.floor(since / MINUTE));
  const tasks = recent.get(cacheKey) ?? listTasks({ ...changedSince(since), showDeleted: true }, services);
  recent.set(cacheKey, tasks);

  const [marker = ''] = MARKER.exec(fieldsFor(nameOf(intent), intent.wanted).notes ?? '') ?? [];
  const found = tasks.find((task) => task.notes?.includes(marker) && isFollowed(task));
  return found && { id: found.id, change: 'added' };
}

/** A task that is no longer followed is left out, even if the owner has opened it again. */
function tasksOf(agent: string, services: ReadingServices, tickedSince?: number): ListedTask[] {
  const wantsOpen = tickedSince === undefined;
  const tasks = listTasks(wantsOpen ? { showCompleted: false } : changedSince(tickedSince), services);
  return tasks.filter(isFollowed).flatMap(({ notes = '', completed = '', updated = '', due }) => {
    const [, owner, threadId = '', key = ''] = MARKER.exec(notes) ?? [];
    const at = Date.parse(wantsOpen ? updated : completed);
    const isWanted = owner === encodeURIComponent(agent) && (wantsOpen || at >= tickedSince);
    return isWanted ? [{ threadId, key: decodeURIComponent(key), at, due: due?.slice(0, 10) }] : [];
  });
}

// Undo

function revert({ id, change }: TaskReceipt, services: EffectServices): boolean {
  const task = unlessGone(() => getJson<Task>(services, `${TASKS}/${id}`));
  if (!task || task.deleted) return true;
  if (change === 'completed') {
    patch(id, { status: 'needsAction', notes: ownNotes(task) + RELEASED }, services);
    return true;
  }
  if (task.status === 'completed' || !isUntouched(task)) return false;
  sendJson(services, 'delete', `${TASKS}/${id}`);
  return true;
}

const reversal = defineReversal<TaskReceipt>(
  'task',
  { reverted: 'took back the change to your tasks', kept: 'kept its task, which you have changed' },
  (receipts, services) => receipts.map((receipt) => attempt(() => revert(receipt, services))),
);

const task = defineEffect<TaskEffect, TaskChange, TaskReceipt>({
  kind: 'task',
  needs: {
    optIn: 'tasks',
    scopes: ['tasks'],
    hosts: ['tasks.googleapis.com'],
    services: [{ userSymbol: 'Tasks', serviceId: 'tasks', version: 'v1' }],
  },
  delivery: 'look-before-retry',
  describe: ({ done }) => (done ? 'would complete its task' : 'would add a task'),
  wouldCount: ({ done }) => (done ? [] : ['task']),
  prepare: prepareTask,
  // Only the last word on a task counts, so one that is closed while it waits is never added.
  keyOf: (intent) => `task ${nameOf(intent)}`,
  write: (intents, services) => {
    const open = lazy(() => listTasks({ showCompleted: false }, services));
    const recent = lazy(() => listTasks(changedSince(services.now - TICKED_WITHIN), services));
    return untilOutage(intents, services, (intent) => applyChange(intent, { open, recent }, services));
  },
  find: findTask,
  afterWrite: (_intent, { change }) =>
    change === 'none' ? undefined : { summary: `${change} a task`, counters: change === 'added' ? ['task'] : [] },
  undo: (receipt, { threadId }) => (receipt.change === 'updated' ? [] : [reversal.effect(threadId, receipt)]),
  readBack: tasksOf,
});

export const taskEffects: AnyEffectType[] = [task, reversal.type];
