// The look-up of earlier mail: excerpts from the latest threads with a correspondent, read as cheaply as Gmail allows.
import { byThread } from '../core/batches';
import { attempt, existing, quotaReached, type Result, unwrap } from '../core/errors';
import { chunked, groupBy, unique, zip } from '../core/lists';
import type { MailReader, MessageRef, Search } from '../core/ports/mailbox';
import { excerpt } from '../mail/excerpt';
import type { Message } from '../mail/message';
import { withAllInlineAnswers } from '../mail/quotes/inline-answers';
import { fold, wordsOf } from '../mail/text';
import { type Assignment, isExchangedWith } from './triage';

const MOST_LISTED = 20;
const THREADS_EACH_WAY = 3;
const MOST_MESSAGES = 5;
const EXCERPT_CHARS = 800;
/** A whole thread costs as much as this many messages. */
const MESSAGES_PER_THREAD = 2;

type Request = Assignment & { query: string };

/** What to read for one request, and what has been read. */
interface Plan {
  request: Request;
  wholeThreads: string[];
  messages: MessageRef[];
  /** The correspondent's first messages that the owner answered. The answer quotes each, and shows if it is worth reading. */
  answered: MessageRef[];
  read: Message[];
}

/** Those that share the most words with the query, and among equals the newest. */
function mostRelevant(messages: Message[], query: string): Message[] {
  const wanted = unique(wordsOf(fold(query)));
  const scored = messages.map((message) => {
    const folded = fold(`${message.subject} ${message.text}`);
    return { message, score: wanted.filter((word) => folded.includes(word)).length };
  });
  return scored
    .sort((a, b) => b.score - a.score || b.message.date - a.message.date)
    .slice(0, MOST_MESSAGES)
    .map(({ message }) => message);
}

/** A short thread is read message by message, as some of them are in hand and others may not be needed. */
function planFor(request: Request, received: MessageRef[], sent: MessageRef[]): Plan {
  const latest = (refs: MessageRef[]): string[] =>
    [...byThread(refs).keys()].filter((id) => id !== request.thread.id).slice(0, THREADS_EACH_WAY);
  const listed = byThread([...received, ...sent]);
  const isListedInFull = Math.max(received.length, sent.length) < MOST_LISTED;
  const plan: Plan = { request, wholeThreads: [], messages: [], answered: [], read: [] };
  for (const threadId of unique([...latest(received), ...latest(sent)])) {
    const refs = listed.get(threadId) ?? [];
    const first = refs.find(({ id }) => id === threadId);
    const answer = refs.find((ref) => ref !== first && sent.includes(ref));
    if (!first || !isListedInFull || refs.length > MESSAGES_PER_THREAD) plan.wholeThreads.push(threadId);
    else if (answer && received.includes(first)) {
      plan.messages.push(answer);
      plan.answered.push(first);
    } else plan.messages.push(...refs);
  }
  return plan;
}

/** The first plans that this minute's quota has room for, and at least one. The others wait for the next minute. */
function withinQuota(plans: Result<Plan>[], mail: MailReader): Result<Plan>[] {
  const isUnread = ({ id, threadId }: MessageRef): boolean =>
    !mail.alreadyRead?.(threadId).some((message) => message.id === id);
  let total = 0;
  return plans.map((plan) =>
    attempt(() => {
      const { wholeThreads, messages, answered } = unwrap(plan);
      const needed = wholeThreads.length * MESSAGES_PER_THREAD + [...messages, ...answered].filter(isUnread).length;
      if (total > 0 && needed > 0 && !mail.hasRoomFor(total + needed)) throw quotaReached();
      total += needed;
      return unwrap(plan);
    }),
  );
}

/** Reads for all plans in one round, and adds to each what it named. */
function readMore(
  plans: Result<Plan>[],
  idsOf: (plan: Plan) => string[],
  read: (ids: string[]) => Result<Message[]>[],
): Result<Plan>[] {
  const lists = plans.map((plan) => (plan.ok ? idsOf(plan.value) : []));
  const ids = unique(lists.flat());
  const results = new Map(zip(ids, read(ids)));
  return zip(plans, lists).map(([plan, list]) =>
    attempt(() => {
      const more = existing(list.flatMap((id) => results.get(id) ?? [])).flat();
      return { ...unwrap(plan), read: [...unwrap(plan).read, ...more] };
    }),
  );
}

/** The ids of the answered messages that may be among the most relevant, going by what their answers quote. */
function worthReading({ request, answered }: Plan, usable: Message[]): string[] {
  const quoted = answered.flatMap(({ id, threadId }) => {
    const answer = usable.find((each) => each.threadId === threadId);
    const text = answer?.fullText.replace(answer.text, '').trim();
    return answer && text?.includes('\n') ? [{ ...answer, id, text, date: answer.date - 1 }] : [];
  });
  const shown = mostRelevant([...request.earlier, ...usable, ...quoted], request.query);
  const isLeftOut = (id: string): boolean => quoted.some((each) => each.id === id && !shown.includes(each));
  return answered.map(({ id }) => id).filter((id) => !isLeftOut(id));
}

/** A whole thread comes with the answers that were typed into its quotations. Single messages get theirs here. */
function inThreads({ read, wholeThreads }: Plan): Message[] {
  return [...groupBy(read, ({ threadId }) => threadId)].flatMap(([threadId, messages]) =>
    wholeThreads.includes(threadId) ? messages : withAllInlineAnswers(messages.sort((a, b) => a.date - b.date)),
  );
}

/**
 * Excerpts from the latest threads with each correspondent, and from this thread, whose start the prompt may lack.
 * Gmail is searched by address alone; the model's query only ranks what was found.
 */
export function findEarlierMail(requests: Request[], mail: MailReader): Result<Message[]>[] {
  const searches = requests.flatMap(({ audience }): Search[] => [
    { from: audience.correspondent },
    { label: 'SENT', to: audience.correspondent },
  ]);
  const wanted = zip(requests, chunked(mail.search(searches, MOST_LISTED), 2)).map(([request, results]) =>
    attempt(() => {
      const [received = [], sent = []] = results.map(unwrap);
      return planFor(request, received, sent);
    }),
  );
  const usable = ({ request }: Plan, messages: Message[]): Message[] =>
    messages.filter((message) => isExchangedWith(request.audience, message, mail.owner()));
  const oneByOne = (ids: string[]): Result<Message[]>[] =>
    mail.messages(ids).map((read) => attempt(() => [unwrap(read)]));

  let plans = withinQuota(wanted, mail);
  plans = readMore(plans, ({ wholeThreads }) => wholeThreads, mail.conversations);
  plans = readMore(plans, ({ messages }) => messages.map(({ id }) => id), oneByOne);
  plans = readMore(plans, (plan) => worthReading(plan, usable(plan, plan.read)), oneByOne);
  return plans.map((result) =>
    attempt(() => {
      const plan = unwrap(result);
      const { earlier, query } = plan.request;
      return mostRelevant([...earlier, ...usable(plan, inThreads(plan))], query).map((message) => ({
        ...message,
        text: excerpt(message.text, EXCERPT_CHARS),
      }));
    }),
  );
}
