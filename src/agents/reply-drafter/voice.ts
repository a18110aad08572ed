import type { AgentContext } from '../../core/agent';
import { type Effect, retry } from '../../core/effects';
import { quotaReached } from '../../core/errors';
import { unique, zip } from '../../core/lists';
import { DAY } from '../../core/local-time';
import type { MailReader, MessageRef, Search } from '../../core/ports/mailbox';
import type { Message } from '../../mail/message';
import { speakerOf } from '../../mail/turns';
import { isExchangedWith } from './audience';
import { FEWEST_FOR_A_STYLE, type Style, styleOf } from './style';
import type { Assignment } from './triage';

const STYLE_KEY = 'style';
const LOOK_AGAIN_AFTER = 5 * DAY;
const MOST_LISTED = 25;
/** One more than the samples wanted, since some turn out long, or meant for someone else. */
const MOST_READ = { forSamples: 4, forStyle: 8 };
const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 700;

interface StyleRecord {
  lookedAt: number;
  style?: Style;
}

interface Voice {
  style?: Style;
  /** The assignments that can be written now, each with what the owner has written to its correspondent. */
  samples: [Assignment, string[]][];
  effects: Effect[];
}

/** A message that opens its thread is no reply, and is often a digest. */
function repliesFirst(refs: MessageRef[]): MessageRef[] {
  const opensThread = ({ id, threadId }: MessageRef): number => Number(id === threadId);
  return [...refs].sort((a, b) => opensThread(a) - opensThread(b));
}

/** Reads all the lists in one round. A list with a message that could not be read is undefined. */
function readLists(lists: (MessageRef[] | undefined)[], mail: MailReader): (Message[] | undefined)[] {
  const ids = unique(lists.flatMap((refs = []) => refs.map(({ id }) => id)));
  const read = new Map(zip(ids, mail.messages(ids)));
  return lists.map((refs) => {
    const results = refs?.flatMap(({ id }) => read.get(id) ?? []);
    const isWhole = results?.every((result) => result.ok || result.error.code === 'not-found');
    return isWhole ? results?.flatMap((result) => (result.ok ? [result.value] : [])) : undefined;
  });
}

/** How many of the lists can be read without sleeping for quota. */
function affordable(lists: (MessageRef[] | undefined)[], mail: MailReader): number {
  const bodiesIn = (count: number): number => lists.slice(0, count).reduce((sum, refs = []) => sum + refs.length, 0);
  const tooMany = lists.findIndex((refs, index) => refs?.length && !mail.hasRoomFor(bodiesIn(index + 1)));
  return tooMany < 0 ? lists.length : tooMany;
}

/**
 * One round of searches and one of reads. What Gmail fails to give is done without. Drafts whose samples would
 * outrun this minute's quota are left for the next run, but never all of them.
 */
export function findVoice(assignments: Assignment[], { mail, memory, now }: AgentContext): Voice {
  const owner = mail.owner();
  const known = memory.recall<StyleRecord>(STYLE_KEY);
  const isLearning = !known || (!known.style && now - known.lookedAt >= LOOK_AGAIN_AFTER);

  const recipients = [
    ...unique(assignments.map(({ audience }) => audience.correspondent)),
    ...(isLearning ? [''] : []),
  ];
  const searches = recipients.map((to): Search => (to ? { label: 'SENT', to } : { label: 'SENT' }));
  const found = new Map(zip(recipients, mail.search(searches, MOST_LISTED)));
  const sentTo = (recipient: string): MessageRef[] | undefined => {
    const result = found.get(recipient);
    return result?.ok ? repliesFirst(result.value) : undefined;
  };

  const toAnyone = sentTo('')?.slice(0, MOST_READ.forStyle);
  const toEach = assignments.map(({ audience, thread }) =>
    sentTo(audience.correspondent)
      ?.filter(({ threadId }) => threadId !== thread.id)
      .slice(0, MOST_READ.forSamples),
  );
  const isTooFew = toAnyone !== undefined && toAnyone.length < FEWEST_FOR_A_STYLE;
  const lists = [isTooFew ? [] : toAnyone, ...toEach];
  const [forStyle, ...forSamples] = readLists(lists.slice(0, Math.max(2, affordable(lists, mail))), mail);
  const postponed = assignments.slice(forSamples.length).flatMap(({ thread }) => retry(thread, quotaReached()));

  const ownWords = (messages: Message[]): string[] =>
    messages.flatMap((message) => (speakerOf(message, owner) === 'owner' && message.text.trim()) || []);
  const samples = zip(forSamples, assignments).map(([messages = [], assignment]): [Assignment, string[]] => {
    const own = ownWords(messages.filter((message) => isExchangedWith(assignment.audience, message, owner)));
    return [assignment, own.filter(({ length }) => length <= LONGEST_SAMPLE).slice(0, MOST_SAMPLES)];
  });
  if (!forStyle) return { style: known?.style, samples, effects: postponed };
  const record: StyleRecord = { lookedAt: now, style: styleOf(ownWords(forStyle)) };
  return { style: record.style, samples, effects: [...postponed, { kind: 'remember', key: STYLE_KEY, value: record }] };
}
