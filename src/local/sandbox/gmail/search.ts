import { invalidArgument } from '../errors';
import { chronologically, type Mailbox, type Message, type Position, placeIn } from './mailbox';
import { allOf, hasLabel, parseQuery, type Query } from './query';

export interface Page {
  found: Message[];
  nextPageToken: string | undefined;
  resultSizeEstimate: number;
}

/** Gmail's estimate for anything longer than a page says little; this is the figure it tends to give. */
const VAGUE_ESTIMATE = 201;

export function pageSize(parameters: URLSearchParams): number {
  const size = Number(parameters.get('maxResults') ?? 100);
  if (!Number.isInteger(size) || size < 1) throw invalidArgument('Invalid maxResults');
  return Math.min(size, 500);
}

/** Newest first. A thread is represented by its newest matching message. */
export function search(mailbox: Mailbox, parameters: URLSearchParams, unit: 'messages' | 'threads' | 'drafts'): Page {
  const text = parameters.get('q') ?? '';
  const labelIds = unit === 'drafts' ? ['DRAFT'] : parameters.getAll('labelIds');
  const unknown = labelIds.find((id) => !mailbox.labels.withId(id));
  if (unknown) throw invalidArgument(`Invalid label: ${unknown}`);
  const query = allOf(mailbox, [parseQuery(mailbox, text), ...labelIds.map(hasLabel)]);
  const everywhere = query.reachesSpamAndTrash || parameters.get('includeSpamTrash') === 'true';
  const matches = (message: Message): boolean =>
    (message.searchableAt ?? 0) <= mailbox.clock.now &&
    (everywhere || !message.labelIds.some((id) => id === 'SPAM' || id === 'TRASH')) &&
    query.matches(message);

  const size = pageSize(parameters);
  const found: Message[] = [];
  for (const message of candidates(mailbox, query, readToken(parameters.get('pageToken')))) {
    if (!matches(message)) continue;
    if (unit === 'threads' && mailbox.thread(message.threadId).findLast(matches) !== message) continue;
    const last = found[size - 1];
    if (last) return { found, nextPageToken: `${last.date}_${last.id}`, resultSizeEstimate: VAGUE_ESTIMATE };
    found.push(message);
  }
  return { found, nextPageToken: undefined, resultSizeEstimate: found.length };
}

function readToken(token: string | null): Position {
  if (!token) return { date: Number.POSITIVE_INFINITY, id: '' };
  const [, date, id] = /^(-?\d+)_([0-9a-f]{16})$/.exec(token) ?? [];
  if (!id) throw invalidArgument('Invalid pageToken');
  return { date: Number(date), id };
}

/** Walks the labels' own messages when they are far fewer than those in the time range. */
function* candidates(mailbox: Mailbox, query: Query, before: Position): Generator<Message> {
  const earliest = { date: query.earliest ?? Number.NEGATIVE_INFINITY, id: '' };
  const inRange = placeIn(mailbox.timeline, before) - placeIn(mailbox.timeline, earliest);
  const labelled = query.someLabelOf?.map((id) => mailbox.labelled(id));
  const list =
    labelled && labelled.reduce((sum, { size }) => sum + size, 0) * 4 < inRange
      ? [...new Set(labelled.flatMap((messages) => [...messages]))].sort(chronologically)
      : mailbox.timeline;
  const first = placeIn(list, earliest);
  for (let index = placeIn(list, before) - 1; index >= first; index--) yield list[index] as Message;
}
