import * as v from 'valibot';
import { failure, type MailroomError, type Result, success, unanswered } from '../core/errors';
import { groupBy } from '../core/lists';
import type { Model, Question } from '../core/ports/model';

const MAX_ROUNDS = 16;
/** Enough to halve the largest batch down to one item. Each answer adds more. */
const SPARE_CALLS = 12;
const CALLS_ADDED_PER_ANSWER = 3;

export interface BatchingModel extends Model {
  /** The share of a full batch that it can answer in time. */
  load?: number;
  /** Whether some mail has made it hang, in which case finding that mail may take longer than one execution. */
  hasHung?(): boolean;
}

export interface EachOptions<Item, Row> {
  batchSize: number;
  /** Items of different groups never share a call. Groups are asked in the order of their names. */
  groupOf?: (item: Item) => string;
  question: (batch: { id: string; item: Item }[]) => Question<{ emails: Row[] }>;
}

/** Positions in the list of items. */
type Batch = number[];

/** Short ids cost few tokens, and a weak model copies them without slips. */
const idAt = (position: number): string => `m${position + 1}`;

function splitEvenly(batch: Batch, parts: number): Batch[] {
  const edge = (part: number): number => Math.ceil((part * batch.length) / parts);
  return Array.from({ length: parts }, (_, part) => batch.slice(edge(part), edge(part + 1)));
}

/** The same question, except that an invalid row is read as null and so does not void its neighbours. */
function allowingInvalidRows<Row>(question: Question<{ emails: Row[] }>): Question<{ emails: (Row | null)[] }> {
  const root = question.schema as Partial<
    v.ObjectSchema<{ emails: v.ArraySchema<v.GenericSchema, undefined> }, undefined>
  >;
  const rows = root.entries?.emails;
  if (!rows?.item || 'pipe' in root || 'pipe' in rows) return question;
  const schema = v.object({ ...root.entries, emails: v.array(v.fallback(rows.item, null)) });
  return { ...question, schema: schema as v.GenericSchema<unknown, { emails: (Row | null)[] }> };
}

const isAbout = (id: string, row: { id: string } | null): boolean => row?.id.trim().toLowerCase() === id;

/** An answer with no row about any of the items is no answer, so that the client can notice a model that gives none. */
function requiringOneRow<Answer extends { emails: ({ id: string } | null)[] }>(
  question: Question<Answer>,
  batch: { id: string }[],
): Question<Answer> {
  const hasARow = ({ emails }: Answer): boolean => batch.some(({ id }) => emails.some((row) => isAbout(id, row)));
  return { ...question, schema: v.pipe(question.schema, v.check(hasARow)) };
}

function rowFor<Row extends { id: string }>(id: string, rows: (Row | null)[], isAlone: boolean): Result<Row> {
  const [first, ...repeats] = rows.filter((row) => isAbout(id, row));
  if (!first) return unanswered('The model gave no usable answer about this.');
  // Differing rows in a batch may be about different mail. About a lone item, a weak model just says more.
  return isAlone || repeats.every((row) => JSON.stringify(row) === JSON.stringify(first))
    ? success({ ...first, id })
    : unanswered('The model gave conflicting answers about this.');
}

/** What to ask next about a batch: the items that it left out, or its halves if it gave nothing. */
function batchesToRetry(batch: Batch, isUnanswered: (index: number) => boolean): Batch[] {
  const left = batch.filter(isUnanswered);
  if (left.length === 0 || batch.length === 1) return [];
  return left.length < batch.length ? [left] : splitEvenly(left, 2);
}

/**
 * Gets one row for each item, in the items' order, asking about many in a call. An item that the model will not
 * answer about ends alone as `unanswered`, as long as the spare calls last.
 */
export function askAboutEach<Item, Row extends { id: string }>(
  model: BatchingModel,
  items: Item[],
  { batchSize, groupOf = () => '', question }: EachOptions<Item, Row>,
): Result<Row>[] {
  const results: Result<Row>[] = [];
  let outage: MailroomError | undefined;
  const errorAt = (index: number): MailroomError | undefined => {
    const result = results[index];
    return result?.ok === false ? result.error : undefined;
  };
  const isUnanswered = (index: number): boolean => errorAt(index)?.code === 'unanswered';

  /** A search for mail that hangs would run out of time again in the next run, so its suspects stay unanswered. */
  function fail(index: number, error: MailroomError): void {
    if (error.code !== 'unanswered') outage ??= error;
    if (error.code !== 'deadline' || !isUnanswered(index) || !model.hasHung?.()) results[index] = failure(error);
  }

  function ask(batches: Batch[]): void {
    const numbered = batches.map((batch) => batch.map((index, at) => ({ id: idAt(at), item: items[index] as Item })));
    const questions = numbered.map((batch) => ({
      ...requiringOneRow(allowingInvalidRows(question(batch)), batch),
      isBatch: batch.length > 1,
    }));
    model.ask(questions).forEach((answer, call) => {
      batches[call]?.forEach((index, at, batch) => {
        if (answer.ok) results[index] = rowFor(idAt(at), answer.value.emails, batch.length === 1);
        else fail(index, answer.error);
      });
    });
  }

  // A round takes as long as its largest call, so no group's calls are larger than an even split would make them.
  const calls = Math.ceil(items.length / Math.ceil(batchSize * (model.load ?? 1)));
  const perCall = Math.ceil(items.length / calls);
  const groups = groupBy([...items.keys()], (index) => groupOf(items[index] as Item));
  let asking = [...groups].sort().flatMap(([, group]) => splitEvenly(group, Math.ceil(group.length / perCall)));
  let waiting: Batch[] = [];
  let spareCalls = SPARE_CALLS;
  for (let round = 0; round < MAX_ROUNDS && asking.length > 0; round++) {
    ask(asking);
    waiting = [...asking.flatMap((batch) => batchesToRetry(batch, isUnanswered)), ...waiting];
    spareCalls += CALLS_ADDED_PER_ANSWER * asking.filter((batch) => !batch.every(errorAt)).length;
    if (outage) {
      // These were never retried, so they fail with the outage and not as unanswered.
      for (const index of waiting.flat()) fail(index, outage);
      break;
    }
    // Until something is answered, follow one batch down alone: the model may be refusing everything.
    const worthAsking = results.some(({ ok }) => ok) ? waiting.length : 2;
    asking = waiting.splice(0, Math.min(worthAsking, spareCalls));
    spareCalls -= asking.length;
  }
  return results;
}
