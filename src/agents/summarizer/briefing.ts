// The top of the digest: the agenda's lines and the other agents' sections, and what the last digest has said already.

import {
  type AgentContext,
  asksIn,
  attempt,
  automationOf,
  type Bookkeeping,
  clip,
  DAY,
  type DigestItem,
  dayWritten,
  firstDayIn,
  groupBy,
  hasDeadline,
  isAboutOneItem,
  isMailroomMail,
  isRealMail,
  isWrittenByOwner,
  languageOf,
  type Message,
  type MessageRef,
  newestOfEachThread,
  ownSentences,
  type Result,
  setMatter,
  threadLink,
  unlinked,
  unwrap,
  without,
  zip,
} from '../../sdk';
import {
  agendaOf,
  byClaimToRoom,
  describeDue,
  type Entry,
  GROUPS,
  type Group,
  inReadingOrder,
  isOwed,
  isVital,
  sentenceOnTheDay,
  stateOf,
  todayIn,
} from './agenda';
import { type DigestSection, joined, type Line, listLink, nameOf } from './layout';
import { AWAITING, REVIEW, SUMMARIZED } from './settings';
import { leadSentences, tidy } from './summaries';
import type { Wording } from './wording';

// What has been said

const LAST_BRIEFING = 'last-briefing';
/** As many states as fit one remembered value. */
const MOST_STATES = 950;

interface LastBriefing {
  at: number;
  /** The state of each entry, with spaces between. */
  states: string;
}

/** What there is to say, as far as the ledger and the other agents know it. */
export interface Outlook {
  entries: Entry[];
  items: DigestItem[];
  /** When the last briefing went out. */
  since: number | undefined;
  isNew(entry: Entry): boolean;
  /** Ends the reminders that have had their day. */
  tidyUp: Bookkeeping[];
}

export const lastBriefingAt = ({ memory }: AgentContext): number | undefined =>
  memory.recall<LastBriefing>(LAST_BRIEFING)?.at;

export function outlookOf(context: AgentContext): Outlook {
  const today = todayIn(context);
  const { at: since, states = '' } = context.memory.recall<LastBriefing>(LAST_BRIEFING) ?? {};
  const known = new Set(states.split(' '));
  const isNew = (entry: Entry): boolean => (entry.isUnknown ? !since : !known.has(stateOf(entry, today)));

  const matters = context.matters();
  const spent = agendaOf(matters, today)
    .filter((entry) => entry.group === 'reminders' && entry.remindOn !== today && !isNew(entry))
    .map(({ threadId }) => threadId);
  const current = matters.map((each) =>
    spent.includes(each.threadId) ? { ...each, urgency: 'other' as const } : each,
  );
  return {
    entries: agendaOf(current, today),
    items: context.digestItems(since ?? context.memory.installedAt()),
    since,
    isNew,
    tidyUp: spent.map((threadId) => setMatter(threadId, { remindOn: null })),
  };
}

/** Whether a digest is worth sending with nothing to summarize. */
export function hasNews({ entries, items, isNew }: Pick<Outlook, 'entries' | 'items' | 'isNew'>): boolean {
  const isNews = (entry: Entry): boolean => (isOwed(entry) || entry.importance === 'high') && isNew(entry);
  return entries.some(isNews) || items.some((item) => 'isNews' in item && item.isNews);
}

export function rememberBriefing(entries: Entry[], context: AgentContext): Bookkeeping {
  const today = todayIn(context);
  const known = byClaimToRoom(entries, today).filter(({ isUnknown }) => !isUnknown);
  // When its reminder has ended, or the day of something that is not owed has passed, a thread is no news in its next list.
  const withNextState = (entry: Entry): Entry[] => {
    const { group, owed, due } = entry;
    if (group === 'reminders') return [entry, { ...entry, group: owed ? 'tasks' : 'worthKnowing' }];
    return due === today && !owed ? [entry, { ...entry, group: 'worthKnowing', due: undefined }] : [entry];
  };
  const states = known
    .flatMap(withNextState)
    .slice(0, MOST_STATES)
    .map((entry) => stateOf(entry, today));
  const value: LastBriefing = { at: context.now, states: states.join(' ') };
  return { kind: 'remember', key: LAST_BRIEFING, value };
}

// What Gmail's labels add

const MOST_COUNTED = 2000;

/** A list that a label stands for. */
interface LabelList {
  group: Group;
  label: string;
}

function labelLists({ labels }: AgentContext): LabelList[] {
  const lists = labels.flatMap(({ name: label, owed }): LabelList[] => {
    if (owed) return [{ group: owed === 'reply' ? 'replies' : 'tasks', label }];
    return label === AWAITING ? [{ group: 'waiting', label }] : [];
  });
  return [...lists, { group: 'worthKnowing', label: REVIEW }];
}

/** The threads that the ledger has forgotten or has no reason to list. Mail for review counts only from `since` on. */
function foundByLabel(known: Entry[], since: number | undefined, context: AgentContext): Entry[] {
  const lists = labelLists(context);
  const listed = new Set(known.flatMap(({ group, threadId }) => (group === 'promises' ? [] : [threadId])));
  const searches = lists.map(({ label }) =>
    label === REVIEW ? { label, withoutLabels: [SUMMARIZED], after: since } : { label },
  );
  return zip(lists, context.mail.search(searches, MOST_COUNTED)).flatMap(([{ group }, found]) =>
    newestOfEachThread(unwrap(found)).flatMap(({ id: messageId, threadId }): Entry[] => {
      const { importance = 'normal', weight, done, why } = context.matter(threadId) ?? {};
      if (group === 'waiting') return [{ group, threadId, messageId, importance: 'normal' }];
      if (done || listed.has(threadId)) return [];
      if (group !== 'worthKnowing') return [{ group, threadId, messageId, importance, weight, isUnknown: true }];
      return importance === 'low' ? [] : [{ group, threadId, messageId, importance, weight, what: why }];
    }),
  );
}

// The lines

/** Lines in one group, unless more than that are vital. */
const SHOWN = { pressing: 12, calm: 4 };
const MOST_LINES = 220;
const MOST_QUOTED = 35;
const SUBJECT_CHARS = 250;
const QUOTE_CHARS = 160;

/** Lists that change slowly. What an earlier digest had in them is only counted. */
const CALM_GROUPS: Group[] = ['replies', 'tasks', 'waiting', 'worthKnowing'];

/** The entries that get a line, the most pressing first. A single one left over is shown, as "and 1 more" is no shorter. */
function choose(candidates: Entry[], today: string, { pressing, calm } = SHOWN): Entry[] {
  const ranked = byClaimToRoom(candidates, today);
  const chosen = [...groupBy(ranked, ({ group }) => group).values()].flatMap((members) =>
    members.filter((entry, at) => {
      const most = CALM_GROUPS.includes(entry.group) ? calm : pressing;
      return isVital(entry, today) || at < most || members.length === most + 1;
    }),
  );
  return byClaimToRoom(chosen, today);
}

/** The sentence that asks for something, by the line's day if one does, or else that names a deadline, or else the first. */
function quoteFrom(message: Message, { due }: Entry, { timeZone }: AgentContext): string {
  const asks = asksIn(message).map(({ sentence }) => sentence);
  const sentence =
    asks.find((ask) => due && firstDayIn(ask, dayWritten(message, timeZone)) === due) ||
    asks.find(hasDeadline) ||
    asks[0] ||
    ownSentences(message.text).find(hasDeadline) ||
    leadSentences(message);
  const words = tidy(sentence).replace(/[: ]+$/, '');
  const quote = clip(unlinked(words, [message]), QUOTE_CHARS);
  return quote && quote !== message.subject ? `“${quote}”` : '';
}

export function counterpartOf(message: Message, { mail }: AgentContext): string {
  return nameOf(isWrittenByOwner(message, mail.owner()) ? (message.to[0] ?? message.from) : message.from);
}

export const subjectOf = (message: Message | undefined, { say }: Wording): string =>
  message ? clip(message.subject, SUBJECT_CHARS) || say('noSubject') : say('unreadable');

function bylineOf(entry: Entry, message: Message | undefined, wording: Wording, context: AgentContext): string {
  const { say } = wording;
  const days = message ? Math.floor((context.now - message.date) / DAY) : 0;
  return joined(
    message && counterpartOf(message, context),
    entry.owed === 'reply' && entry.group !== 'replies' && !entry.hasDraft && say('wantsReply'),
    describeDue(entry, todayIn(context), wording) ?? (days < 1 ? say('new') : say('days', days)),
    entry.hasDraft && say('draftReady'),
  );
}

/**
 * Reads each entry's message, and leaves out what has been deleted. A model's reason says who wants what. Without one,
 * as when a rule decided, or when it is in another language, the mail is quoted instead.
 */
function toLines(entries: Entry[], wording: Wording, context: AgentContext): Map<Entry, Line> {
  const { mail } = context;
  const model = attempt(context.model);
  const hasModel = !model.ok || model.value !== undefined;
  const speaksForItself = ({ group, what, threadId }: Entry): boolean => {
    if (group === 'promises' || group === 'waiting') return true;
    const { isByRule, requestId } = context.matter(threadId) ?? {};
    if (!hasModel || what === undefined || isByRule || requestId) return false;
    return wording.language === 'en' || languageOf(what) === wording.language;
  };
  const quoted = entries.filter((entry) => !speaksForItself(entry)).slice(0, MOST_QUOTED);
  const others = without(entries, quoted);
  const ids = (list: Entry[]): string[] => list.map(({ messageId }) => messageId);
  const read = new Map([...zip(quoted, mail.messages(ids(quoted))), ...zip(others, mail.headers(ids(others)))]);

  return new Map(
    entries.flatMap((entry): [Entry, Line][] => {
      const result = read.get(entry) as Result<Message>;
      if (!result.ok && result.error.code === 'not-found') return [];
      if (!result.ok && !isAboutOneItem(result.error)) throw result.error;
      const message = result.ok ? result.value : undefined;
      if (message && (!isRealMail(message) || isMailroomMail(message, mail.owner()))) return [];
      if (message && entry.group !== 'waiting' && !isOwed(entry) && automationOf(message) === 'auto-reply') return [];
      const ownWords = speaksForItself(entry) ? entry.what : undefined;
      const line = {
        subject: subjectOf(message, wording),
        byline: bylineOf(entry, message, wording, context),
        summary: message && quoted.includes(entry) ? quoteFrom(message, entry, context) : ownWords,
        link: threadLink(mail.owner().email, entry.threadId),
      };
      return [[entry, line]];
    }),
  );
}

/** One section for each heading that the agents' `digest` hooks name, in the agents' order. */
function agentSections(items: DigestItem[], wording: Wording, context: AgentContext): DigestSection[] {
  const { mail, labelName } = context;
  const { pick, say } = wording;
  const { email } = mail.owner();
  const listing = (item: DigestItem): { items: Line[]; footnotes: Line[] } => {
    if (!('label' in item)) {
      const link = item.threadId && threadLink(email, item.threadId);
      return { items: [{ subject: pick(item.text), byline: item.detail && pick(item.detail), link }], footnotes: [] };
    }
    const found = newestOfEachThread(mail.search([{ label: item.label }], MOST_COUNTED).flatMap(unwrap));
    const toEntry = ({ id, threadId }: MessageRef): Entry => ({
      group: 'waiting',
      threadId,
      messageId: id,
      importance: 'normal',
    });
    const shown = choose(found.map(toEntry), todayIn(context));
    const name = labelName(item.label);
    const more = {
      subject: say('under', say('more', found.length - shown.length), name),
      link: listLink(email, 'label', name),
    };
    return {
      items: [...toLines(shown, wording, context).values()],
      footnotes: found.length > shown.length ? [more] : [],
    };
  };
  const own = labelLists(context).map(({ label }) => label);
  const foreign = items.filter((item) => !('label' in item && own.includes(item.label)));
  return [...groupBy(foreign, ({ section }) => pick(section))].flatMap(([heading, group]) => {
    const listings = group.map(listing);
    const lines = listings.flatMap((each) => each.items);
    const footnotes = listings.flatMap((each) => each.footnotes);
    return lines.length > 0 ? [{ heading, items: lines, footnotes }] : [];
  });
}

/** The top of one digest, ready to be laid out at any length. */
export interface DailyBriefing {
  opening: string;
  /** Every entry that still exists, with a line or without. */
  entries: Entry[];
  /** The threads that have a line. */
  threadIds: string[];
  /** Cuts take the lines that can be spared, then the others' explanations, and at last those lines too. */
  mostCuts: number;
  sections(cuts: number): DigestSection[];
}

/** For a mail that has only a reading pile. */
export function withoutBriefing(opening: string): DailyBriefing {
  return { opening, entries: [], threadIds: [], mostCuts: 0, sections: () => [] };
}

export function prepareBriefing(
  { entries: known, items, since, isNew }: Outlook,
  wording: Wording,
  context: AgentContext,
  room = { lines: MOST_LINES, ...SHOWN },
): DailyBriefing {
  const { say } = wording;
  const today = todayIn(context);
  const all = inReadingOrder([...known, ...foundByLabel(known, since, context)]);
  const isRepeat = (entry: Entry): boolean => (CALM_GROUPS.includes(entry.group) || !isOwed(entry)) && !isNew(entry);
  const candidates = all.filter((entry) => !isRepeat(entry));
  const chosen = choose(candidates, today, room).slice(0, room.lines);
  const lines = toLines(chosen, wording, context);
  const ranked = [...lines.keys()];
  const entries = without(all, without(chosen, ranked));
  const vital = ranked.filter((entry) => isVital(entry, today)).length;
  const others = agentSections(items, wording, context);

  const footnotesOf = (group: Group, hidden: Entry[]): Line[] => {
    const repeats = hidden.filter(isRepeat).length;
    const counts = joined(
      hidden.length > repeats && say('more', hidden.length - repeats),
      repeats > 0 && group !== 'worthKnowing' && group !== 'important' && say('unchanged', repeats),
    );
    const list = labelLists(context).find((each) => each.group === group);
    if (!counts || !list) return counts ? [{ subject: counts }] : [];
    const name = context.labelName(list.label);
    return [{ subject: say('under', counts, name), link: listLink(context.mail.owner().email, 'label', name) }];
  };

  const sections = (cuts: number): DigestSection[] => {
    const left = ranked.length + vital - cuts;
    const shown = ranked.slice(0, left > 2 * vital ? left - vital : Math.min(left, vital));
    const explained = ranked.slice(0, Math.max(left - vital, 0));
    const own = GROUPS.flatMap((group): DigestSection[] => {
      const members = entries.filter((entry) => entry.group === group);
      const listed = members.flatMap((entry) => {
        const line = shown.includes(entry) && lines.get(entry);
        return line ? [explained.includes(entry) ? line : { ...line, summary: undefined }] : [];
      });
      const footnotes = footnotesOf(group, without(members, shown));
      const section = { heading: say(group), items: listed, footnotes, isUrgent: group === 'overdue' };
      return listed.length + footnotes.length > 0 ? [section] : [];
    });
    return [...own, ...others];
  };

  return {
    opening: sentenceOnTheDay(entries, today, wording),
    entries,
    threadIds: ranked.map(({ threadId }) => threadId),
    mostCuts: ranked.length + vital,
    sections,
  };
}
