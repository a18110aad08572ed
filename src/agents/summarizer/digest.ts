// The daily digest: finds the threads that are waiting, and sends them one part at a time.

import {
  type AfterSuccess,
  type AgentContext,
  arrivals,
  byThread,
  counted,
  type Effect,
  formatDate,
  groupBy,
  isAboutOneItem,
  isMailroomMail,
  isRealMail,
  type MailReader,
  type Message,
  type MessageStub,
  type Result,
  rememberList,
  type SendEffect,
  type Thread,
  threadLink,
  unique,
  unwrap,
  without,
  zip,
} from '../../sdk';
import { type Digest, type DigestSection, type Line, nameOf, renderHtml, renderText } from './layout';
import { openMatters } from './open-matters';
import { IMPORTANCE, type Summary } from './prompt';
import { SUMMARIZE, SUMMARIZED, summarizerSettings } from './settings';
import { type Summarize, type SummaryMethod, summaryMethod } from './summaries';

const LEFT_OUT = 'Also arrived';

interface Entry {
  item: Line;
  summary?: Summary;
}

/** Groups by theme, the most important first. What has no summary is still listed, last. */
function byTheme(entries: Entry[]): DigestSection[] {
  const rank = ({ summary }: Entry): number => (summary ? IMPORTANCE.indexOf(summary.importance) : IMPORTANCE.length);
  const themeOf = (entry?: Entry): string => entry?.summary?.theme || LEFT_OUT;
  const ranked = [...entries].sort((a, b) => rank(a) - rank(b));
  return [...groupBy(ranked, (entry) => themeOf(entry).toLowerCase()).values()].map((group) => ({
    heading: themeOf(group[0]),
    items: group.map(({ item, summary }) => ({ ...item, summary: summary?.summary || item.summary })),
  }));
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

/** The owner's own labels come first, so a thread that also has `summarize` is in their digest and no other. */
function waitingByLabel({ settings, mail, memory }: AgentContext): WaitingList[] {
  const custom = settings.get(summarizerSettings.customLabels) ?? [];
  const searches = [...custom.map((label) => ({ label, withoutLabels: [SUMMARIZED] })), { label: SUMMARIZE }];

  return zip([...custom, undefined], mail.search(searches, MOST_LISTED)).map(([label, found]) => {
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

function toEntries(read: ReadThread[], summarize: Summarize, ownerEmail: string): Entry[] {
  const messages = read.flatMap(({ message }) => message ?? []);
  const summaries = new Map(zip(messages, summarize(messages)));
  return read.map(({ thread: { id, messageIds }, message }) => {
    const link = threadLink(ownerEmail, id);
    if (!message) return { item: { subject: 'A message that could not be read', byline: 'Open it in Gmail', link } };
    const byline = nameOf(message.from) + (messageIds.length > 1 ? ` · newest of ${messageIds.length} messages` : '');
    return { item: { subject: message.subject, byline, link }, summary: summaries.get(message) };
  });
}

/** For each of the owner's labels, when a digest last took all of its threads. */
const DIGESTED_AT = 'digested-at';
const REOPENED = 'reopened';
const MOST_REOPENED = 200;
/** How many threads one part of a digest looks at to find repeats. */
const MOST_CHECKED = 50;

/** Notes the `summarized` threads that have had a reply, for the owner's next digests. */
export function noteReplies(threads: Thread[], { memory, settings }: AgentContext): Effect[] {
  if (!settings.get(summarizerSettings.customLabels)?.length) return [];
  const isReopened = (thread: Thread): boolean =>
    thread.labels.includes(SUMMARIZED)
      ? arrivals(thread, 'INBOX').length > 0
      : thread.changes.some((each) => each.kind === 'unlabelled' && each.label === SUMMARIZED && each.by === 'agent');
  const ids = threads.filter(isReopened).map(({ id }) => id);
  const reopened = unique([...(memory.recall<string[]>(REOPENED) ?? []), ...ids]).slice(-MOST_REOPENED);
  return ids.length > 0 ? [rememberList(REOPENED, reopened)] : [];
}

function recordCompletion({ settings, memory, now }: AgentContext): Effect[] {
  const labels = settings.get(summarizerSettings.customLabels) ?? [];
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
  return next.date < digestedAt || context.memory.recall<string[]>(REOPENED)?.includes(thread.id) === true;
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
/** The ids wait in the ledger until the digest is sent, so a longer thread is relabelled as a whole. */
const MOST_IDS_KEPT = 10;

/** How many parts of each digest have gone out on this occasion. */
interface Progress {
  occasion: number;
  parts: Record<string, number>;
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

function saveProgress({ occasion, parts }: Progress, { label = '', number }: Part): AfterSuccess {
  return { kind: 'remember', key: PROGRESS, value: { occasion, parts: { ...parts, [label]: number } } };
}

function composePart({ label, read, number, of }: Part, method: SummaryMethod, context: AgentContext): SendEffect {
  const { mail, now, timeZone } = context;
  const title = `${label ? `${label} digest` : 'Digest'} for ${formatDate(now, timeZone)}`;
  const count = counted(read.length, 'thread');
  const partOf = of > 1 ? `part ${number} of ${of}` : undefined;
  const origin = method.usesModel ? 'Summarised by a model' : 'Opening lines, chosen without a model';
  const digest: Digest = {
    title,
    subtitle: partOf ? `${count}, ${partOf}` : count,
    owed: label === undefined && number === 1 ? openMatters(context) : [],
    themes: byTheme(toEntries(read, method.summarize, mail.owner().email)),
    footer: `${origin}. These threads are now labelled “${context.labelName(SUMMARIZED)}”.`,
  };
  return {
    kind: 'send',
    to: summarizerSettings.destination,
    subject: partOf ? `${title} (${partOf})` : title,
    text: renderText(digest),
    html: renderHtml(digest),
    reason: `${count} had been waiting for the digest.`,
  };
}

function sendPart({ label, threads }: WaitingList, progress: Progress, context: AgentContext): Effect[] {
  if (threads.length === 0) return [];
  const method = summaryMethod(context);
  const size = context.settings.get(summarizerSettings.perDigest);
  const taken = threads.slice(0, size);
  const read = readNewest(taken, context.mail);
  const noted = taken.map(noteDigested);
  if (read.length === 0) return [...noted, ...sendPart({ label, threads: threads.slice(size) }, progress, context)];

  const sent = progress.parts[label ?? ''] ?? 0;
  const part: Part = { label, read, number: sent + 1, of: sent + Math.ceil(threads.length / size) };
  return [
    {
      ...composePart(part, method, context),
      afterwards: [...relabelPart(part), ...noted, saveProgress(progress, part)],
    },
  ];
}

/** The next part of the next digest that has mail waiting; nothing when there is none. */
export function sendNextDigest(context: AgentContext, occasion: number): Effect[] {
  const remembered = context.memory.recall<Progress>(PROGRESS);
  const progress = remembered?.occasion === occasion ? remembered : { occasion, parts: {} };
  const effects: Effect[] = [];
  for (const list of waitingByLabel(context)) {
    const { fresh, repeats } = withoutRepeats(list, context);
    effects.push(...repeats.map(noteDigested), ...sendPart({ ...list, threads: fresh }, progress, context));
    if (effects.some(({ kind }) => kind === 'send')) return effects;
  }
  return [...effects, ...recordCompletion(context)];
}
