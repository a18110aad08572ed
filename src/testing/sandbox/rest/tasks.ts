import { ApiError, NotModelled } from '../errors';
import type { StoredTask, Tasks } from '../tasks';
import { RFC_3339 } from './calendar';
import { type Call, type Route, shape } from './route';

const TASK = shape('kind id title notes due status completed updated hidden deleted');
const LIST = '/tasks/v1/lists/*/tasks';
const LONGEST = { title: 1024, notes: 8192 };
const PAGE = { usual: 20, largest: 100 };

const invalid = (): ApiError => new ApiError(400, 'invalid', 'Request contains an invalid argument.');

function tasksOf({ user, id }: Call): Tasks {
  if (id !== '@default') throw new NotModelled('a task list other than @default');
  return user.tasks;
}

const one = { scopes: ['tasks'], returns: TASK };

export const taskRoutes: Route[] = [
  {
    endpoint: `GET ${LIST}`,
    scopes: ['tasks', 'tasks.readonly'],
    parameters: ['maxResults', 'pageToken', 'updatedMin', 'showCompleted', 'showHidden', 'showDeleted'],
    returns: shape('kind nextPageToken', { items: TASK }),
    answer: listTasks,
  },
  {
    ...one,
    endpoint: `POST ${LIST}`,
    answer: (call) => {
      const changes = changesIn(call);
      return resource(tasksOf(call).change(tasksOf(call).add(), changes));
    },
  },
  {
    ...one,
    endpoint: `PATCH ${LIST}/*`,
    answer: (call) => resource(tasksOf(call).change(call.secondId, changesIn(call))),
  },
  { ...one, endpoint: `GET ${LIST}/*`, answer: (call) => resource(tasksOf(call).find(call.secondId)) },
  { ...one, endpoint: `DELETE ${LIST}/*`, answer: (call) => void tasksOf(call).remove(call.secondId) },
];

function resource({ id, title, notes, due, done, updatedAt, completedAt, hidden, deleted }: StoredTask): object {
  return {
    kind: 'tasks#task',
    id,
    title,
    notes: notes || undefined,
    due: due ? `${due}T00:00:00.000Z` : undefined,
    status: done ? 'completed' : 'needsAction',
    completed: completedAt && new Date(completedAt).toISOString(),
    updated: new Date(updatedAt).toISOString(),
    hidden: hidden || undefined,
    deleted,
  };
}

/** `due` must be a whole timestamp, of which only the date is kept. */
function changesIn({ json }: Call): Partial<StoredTask> {
  const { title, notes, due, status, ...rest } = json() as Partial<Record<string, string | null>>;
  if (Object.keys(rest).length > 0) throw new NotModelled(`a task with ${Object.keys(rest)}`);
  if ((title?.length ?? 0) > LONGEST.title || (notes?.length ?? 0) > LONGEST.notes) throw invalid();
  if (due && !(RFC_3339.test(due) && Date.parse(due))) throw invalid();
  if (status && status !== 'completed' && status !== 'needsAction') throw invalid();
  return {
    ...(title !== undefined && { title: title ?? '' }),
    ...(notes !== undefined && { notes: notes ?? '' }),
    ...(due !== undefined && { due: due && new Date(due).toISOString().slice(0, 10) }),
    ...(status && { done: status === 'completed' }),
  };
}

function listTasks(call: Call): object {
  const { parameters } = call;
  const updatedMin = parameters.get('updatedMin');
  if (updatedMin && !RFC_3339.test(updatedMin)) throw invalid();
  const tasks = tasksOf(call).stored.filter(
    ({ done, hidden, deleted, updatedAt }) =>
      (!done || parameters.get('showCompleted') !== 'false') &&
      (!hidden || parameters.get('showHidden') === 'true') &&
      (!deleted || parameters.get('showDeleted') === 'true') &&
      (!updatedMin || updatedAt >= Date.parse(updatedMin)),
  );
  const start = Number(parameters.get('pageToken') ?? 0);
  const end = start + Math.min(Number(parameters.get('maxResults') ?? PAGE.usual), PAGE.largest);
  return {
    kind: 'tasks#tasks',
    nextPageToken: end < tasks.length ? String(end) : undefined,
    items: tasks.length > 0 ? tasks.slice(start, end).map(resource) : undefined,
  };
}
