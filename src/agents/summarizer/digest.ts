// The daily digest: finds the threads that are waiting, and sends them one part at a time.

import {
  type AfterSuccess,
  type AgentContext,
  type AgentMemory,
  arrivals,
  byThread,
  byteLength,
  clip,
  counted,
  DAY,
  type Effect,
  groupBy,
  isAboutOneItem,
  isMailroomMail,
  isRealMail,
  type MailReader,
  MailroomError,
  type Message,
  type MessageStub,
  type Result,
  rememberList,
  type Settings,
  type Thread,
  threadLink,
  unique,
  unwrap,
  without,
  zip,
} from '../../sdk';
import { todayIn } from './agenda';
import {
  hasNews,
  lastBriefingAt,
  outlookOf,
  prepareBriefing,
  rememberBriefing,
  subjectOf,
  withoutBriefing,
} from './briefing';
import { askedForCatchUp, MOST_IDS_KEPT, relabelCaughtUp, searchForWaiting, sendCatchUp } from './catch-up';
import {
  type Digest,
  type DigestSection,
  joined,
  type Line,
  nameOf,
  renderHtml,
  toMail,
  withFewestCuts,
} from './layout';
import { IMPORTANCE, type Summary } from './prompt';
import { SUMMARIZE, SUMMARIZED, summarizerSettings } from './settings';
import { type SummaryMethod, summaryMethod } from './summaries';
import { ownersWording, type Wording } from './wording';

interface PileItem {
  line: Line;
  sender?: string;
  summary?: Summary;
}

const SHORT_SUBJECT_CHARS = 60;

/**
 * Groups by theme, the most important first. What has no summary is still listed, and slight items share the last
 * line. Each cut moves one more item there.
 */
function readingPile(items: PileItem[], cuts: number, { say }: Wording): DigestSection[] {
  const rank = ({ summary }: PileItem): number =>
    summary ? IMPORTANCE.indexOf(summary.importance) : IMPORTANCE.length;
  const themeOf = (item?: PileItem): string => item?.summary?.theme || say('leftOut');
  const ranked = [...items].sort((a, b) => rank(a) - rank(b));
  const low = ranked.filter(({ summary }) => summary?.importance === 'low');
  const kept = without(ranked, low.length > 1 ? low : []);
  const full = kept.slice(0, Math.max(kept.length - cuts, 0));
  const themes = [...groupBy(full, (item) => themeOf(item).toLowerCase()).values()].map((group) => ({
    heading: themeOf(group[0]),
    items: group.map(({ line, summary }) => ({ ...line, summary: summary?.summary })),
  }));
  const shared = without(ranked, full).map(({ line, sender }) =>
    cuts > items.length
      ? { subject: clip(line.subject, SHORT_SUBJECT_CHARS), link: line.link }
      : { ...line, byline: sender },
  );
  return shared.length > 0 ? [...themes, { heading: say('slight'), items: [], shared }] : themes;
}

const MOST_LISTED = 5000;

interface WaitingThread {
  id: string;
  /** The messages that carry the label, newest first. */
  messageIds: string[];
}

interface WaitingList {
  /** One of the owner's own labels; undefined for the main digest. */
  label?: string;
  threads: WaitingThread[];
}

export const customLabelsIn = (settings: Settings): string[] => settings.get(summarizerSettings.customLabels) ?? [];

/** The owner's own labels come first, so a thread that also has `summarize` is in their digest and no other. */
function waitingByLabel({ settings, mail, memory }: AgentContext): WaitingList[] {
  const labels = [...customLabelsIn(settings), undefined];

  return zip(labels, mail.search(labels.map(searchForWaiting), MOST_LISTED)).map(([label, found]) => {
    const threads = [...byThread(unwrap(found))].map(([id, messages]) => ({
      id,
      messageIds: messages.map((message) => message.id),
    }));
    // The note guards against a search that lags behind our own relabelling, and against redoing an undone digest.
    return { label, threads: threads.filter(({ id, messageIds }) => memory.note(id) !== messageIds[0]) };
  });
}

interface ReadThread {
  thread: WaitingThread;
  /** Undefined when it cannot be read; it is listed all the same. */
  message?: Message;
}

/** Spam, trash, deleted mail and Mailroom's own mail are left out. */
function unlessExcluded(thread: WaitingThread, result: Result<Message>, mail: MailReader): ReadThread[] {
  if (result.ok) {
    const message = result.value;
    return isRealMail(message) && !isMailroomMail(message, mail.owner()) ? [{ thread, message }] : [];
  }
  if (isAboutOneItem(result.error)) return [{ thread }];
  if (result.error.code === 'not-found') return [];
  throw result.error;
}

/** The newest message of each thread that belongs in a digest. An outage is thrown. */
function readNewest(threads: WaitingThread[], mail: MailReader): ReadThread[] {
  const results = mail.messages(threads.map(({ messageIds }) => messageIds[0] ?? ''));
  return zip(threads, results).flatMap(([thread, result]) => unlessExcluded(thread, result, mail));
}

function toPile(read: ReadThread[], method: SummaryMethod, wording: Wording, ownerEmail: string): PileItem[] {
  const messages = read.flatMap(({ message }) => message ?? []);
  const summaries = new Map(zip(messages, method.summarize(messages, wording)));
  return read.map(({ thread: { id, messageIds }, message }) => {
    const sender = message && nameOf(message.from);
    const byline = joined(sender, messageIds.length > 1 && wording.say('newestOf', messageIds.length));
    const line = { subject: subjectOf(message, wording), byline, link: threadLink(ownerEmail, id) };
    return { line, sender, summary: message && summaries.get(message) };
  });
}

/** For each of the owner's labels, when a digest last took all of its threads. */
const DIGESTED_AT = 'digested-at';
const REOPENED = 'reopened';
const MOST_REOPENED = 200;
/** How many threads one part of a digest looks at to find repeats. */
const MOST_CHECKED = 50;

const reopenedIn = (memory: AgentMemory): string[] => memory.recall<string[]>(REOPENED) ?? [];

/** Notes the `summarized` threads that have had a reply, for the owner's next digests. */
export function noteReplies(threads: Thread[], { memory, settings }: AgentContext): Effect[] {
  if (customLabelsIn(settings).length === 0) return [];
  const isReopened = (thread: Thread): boolean =>
    thread.labels.includes(SUMMARIZED)
      ? arrivals(thread, 'INBOX').length > 0
      : thread.changes.some((each) => each.kind === 'unlabelled' && each.label === SUMMARIZED && each.by === 'agent');
  const ids = threads.filter(isReopened).map(({ id }) => id);
  const reopened = unique([...reopenedIn(memory), ...ids]).slice(-MOST_REOPENED);
  return ids.length > 0 ? [rememberList(REOPENED, reopened)] : [];
}

function recordCompletion({ settings, memory, now }: AgentContext): Effect[] {
  const labels = customLabelsIn(settings);
  if (labels.length === 0 && !memory.recall(REOPENED)) return [];
  return [
    { kind: 'remember', key: DIGESTED_AT, value: Object.fromEntries(labels.map((label) => [label, now])) },
    { kind: 'remember', key: REOPENED, value: undefined },
  ];
}

/**
 * Gmail labels only the messages that a thread has at the time, so a later message without the label tells us when
 * the label was there at the latest. The thread has been in a digest if that message came before the last digest, or
 * came while the thread was `summarized`.
 */
function wasDigested(
  thread: WaitingThread,
  outline: MessageStub[],
  digestedAt: number,
  context: AgentContext,
): boolean {
  const messages = outline.filter(isRealMail);
  const next = messages[messages.findIndex(({ id }) => id === thread.messageIds[0]) + 1];
  if (!next || messages.some(({ labels }) => labels.includes(SUMMARIZE))) return false;
  return next.date < digestedAt || reopenedIn(context.memory).includes(thread.id);
}

/**
 * Sorting a reply takes `summarized` off, and the owner's label stays on the old messages. The thread's note then
 * keeps them out of the next digest. If the note may have been evicted, the thread's messages are checked.
 */
function withoutRepeats(
  { label, threads }: WaitingList,
  context: AgentContext,
): { fresh: WaitingThread[]; repeats: WaitingThread[] } {
  const { mail, memory } = context;
  const digestedAt = memory.recall<Record<string, number>>(DIGESTED_AT)?.[label ?? ''] ?? 0;
  const after = Math.min(digestedAt, memory.forgotAt());
  if (after === 0 || threads.length === 0) return { fresh: threads, repeats: [] };

  const recent = new Set(
    mail
      .search([{ label, after }], MOST_LISTED)
      .flatMap(unwrap)
      .map(({ threadId }) => threadId),
  );
  const doubtful = threads.filter(({ id }) => !recent.has(id));
  const checked = doubtful.slice(0, MOST_CHECKED);
  const repeats = zip(checked, mail.outlines(checked.map(({ id }) => id))).flatMap(([thread, outline]) =>
    outline.ok && wasDigested(thread, outline.value, digestedAt, context) ? [thread] : [],
  );
  // One repeat suggests that there are more, so unchecked threads wait for the next part or the next digest.
  const unchecked = repeats.length > 0 ? without(doubtful, checked) : [];
  return { fresh: without(threads, [...repeats, ...unchecked]), repeats };
}

const PROGRESS = 'progress';

/** How many parts of each digest have gone out on this occasion. */
interface Progress {
  occasion: number;
  parts: Record<string, number>;
  /** The digests that went out as a catch-up, and so have no further part. */
  caughtUp?: string[];
}

/** One mail of a digest, which has as many as its threads need. */
interface Part {
  label: WaitingList['label'];
  read: ReadThread[];
  number: number;
  of: number;
}

const noteDigested = ({ id, messageIds }: WaitingThread): AfterSuccess => ({
  kind: 'note',
  threadId: id,
  value: messageIds[0],
});

function relabelPart({ label, read }: Part): AfterSuccess[] {
  return read.map(({ thread }) => ({
    kind: 'label',
    threadId: thread.id,
    add: [SUMMARIZED],
    remove: [SUMMARIZE],
    reason: 'It was in the digest.',
    messageIds: label || thread.messageIds.length > MOST_IDS_KEPT ? undefined : thread.messageIds,
  }));
}

const saveProgress = (value: Progress): AfterSuccess => ({ kind: 'remember', key: PROGRESS, value });

/** Gmail clips a mail at 102 kB of HTML, and adds some of its own. */
const MOST_HTML_BYTES = 92_000;

const isUnclipped = (digest: Digest): boolean => byteLength(renderHtml(digest)) <= MOST_HTML_BYTES;

/** The first part of the main digest opens with the briefing. With no pile, it goes out only if that has news. */
function composePart(part: Part, method: SummaryMethod | undefined, context: AgentContext): Effect[] {
  const { label, read, number, of } = part;
  const outlook = label === undefined && number === 1 ? outlookOf(context) : undefined;
  const tidyUp = outlook ? outlook.tidyUp : [];
  if (read.length === 0 && !(outlook && hasNews(outlook))) return tidyUp;

  const { wording, toKeep } = ownersWording(context);
  const { say } = wording;
  const briefing = outlook ? prepareBriefing(outlook, wording, context) : withoutBriefing(say('threads', read.length));
  const said = outlook ? [rememberBriefing(briefing.entries, context)] : [];
  // The news may have been mail that is now in the trash.
  if (read.length === 0 && outlook && !hasNews({ ...outlook, entries: briefing.entries }))
    return [...tidyUp, ...toKeep];

  const unlisted = read.filter(({ thread }) => !briefing.threadIds.includes(thread.id));
  const pile = method ? toPile(unlisted, method, wording, context.mail.owner().email) : [];
  const day = wording.date(todayIn(context));
  const title = label ? say('titleOf', day, label) : say('title', day);
  const partOf = of > 1 ? say('part', number, of) : undefined;
  const origin = method && say(method.usesModel ? 'byModel' : 'byRules');
  const pileCuts = pile.length + 1;
  const version = (cuts: number): Digest => ({
    language: wording.language,
    title: partOf ? `${title} (${partOf})` : title,
    opening: briefing.opening,
    agenda: briefing.sections(Math.max(cuts - pileCuts, 0)),
    reading: readingPile(pile, cuts, wording),
    footer: origin ? `${origin} ${say('relabelled', context.labelName(SUMMARIZED))}` : '',
  });
  const digest = withFewestCuts(version, pileCuts + briefing.mostCuts, isUnclipped);
  const reason =
    read.length > 0
      ? `${counted(read.length, 'thread')} had been waiting for the digest.`
      : 'Something new is owed or falls due.';
  return [...tidyUp, ...toKeep, toMail(digest, reason, [...relabelPart(part), ...said])];
}

function withAfterwards(effects: Effect[], steps: AfterSuccess[]): Effect[] {
  return effects.map((each) =>
    each.kind === 'send' ? { ...each, afterwards: [...(each.afterwards ?? []), ...steps] } : each,
  );
}

function sendPart({ label, threads }: WaitingList, progress: Progress, context: AgentContext): Effect[] {
  const method = threads.length > 0 ? summaryMethod(context) : undefined;
  const size = context.settings.get(summarizerSettings.perDigest);
  const taken = threads.slice(0, size);
  const read = readNewest(taken, context.mail);
  const noted = taken.map(noteDigested);
  if (taken.length > 0 && read.length === 0)
    return [...noted, ...sendPart({ label, threads: threads.slice(size) }, progress, context)];

  const key = label ?? '';
  const sent = progress.parts[key] ?? 0;
  const part: Part = { label, read, number: sent + 1, of: sent + Math.ceil(threads.length / size) };
  const parts = { ...progress.parts, [key]: part.number };
  return withAfterwards(composePart(part, method, context), [...noted, saveProgress({ ...progress, parts })]);
}

const MOST_PARTS = 3;
/** A backlog that is never finished must not stop the digest for good. */
const LONGEST_WAIT = 3 * DAY;

/** Keeps the schedule owed, so that the next run asks again. */
function waitForSorting(context: AgentContext): void {
  const last = lastBriefingAt(context) ?? 0;
  const { noticedAt } = context.memory.blindSpot();
  if (context.now - Math.max(last, noticedAt, context.memory.installedAt()) < LONGEST_WAIT)
    throw new MailroomError('deadline', 'The catch-up waits until the backlog is sorted.');
}

/** The next mail of one digest: a part, or a catch-up in place of more than three. */
function sendNext(list: WaitingList, progress: Progress, context: AgentContext): Effect[] {
  const { label, threads } = list;
  const key = label ?? '';
  const { parts, caughtUp = [], occasion } = progress;
  if (caughtUp.includes(key)) return [];
  const most = MOST_PARTS * context.settings.get(summarizerSettings.perDigest);
  const since = label === undefined ? askedForCatchUp(occasion, context) : undefined;
  const unsorted = context.backlog();
  if (unsorted > 0 && (since !== undefined || threads.length + unsorted > most)) waitForSorting(context);
  if (since === undefined && threads.length <= most) return sendPart(list, progress, context);

  const done = saveProgress({ occasion, parts, caughtUp: [...caughtUp, key] });
  return withAfterwards(sendCatchUp({ label, since }, context), [done]);
}

/** The next mail that is due on this occasion; nothing when there is none. */
export function sendNextDigest(context: AgentContext, occasion: number): Effect[] {
  const effects = relabelCaughtUp(context);
  if (effects.some(({ kind }) => kind === 'label')) return effects;

  const remembered = context.memory.recall<Progress>(PROGRESS);
  const progress = remembered?.occasion === occasion ? remembered : { occasion, parts: {} };
  for (const list of waitingByLabel(context)) {
    const { fresh, repeats } = withoutRepeats(list, context);
    effects.push(...repeats.map(noteDigested), ...sendNext({ ...list, threads: fresh }, progress, context));
    if (effects.some(({ kind }) => kind === 'send')) return effects;
  }
  return [...effects, ...recordCompletion(context)];
}
