// The categorizer's figures under "Is it helping?": mail handled, the time to the owner's reply, and who is waiting
// longest. All that a run records here comes from mail that the sorter has read anyway.

import {
  type AgentContext,
  addDays,
  attempt,
  bold,
  type CardContext,
  categoriesIn,
  clip,
  counted,
  DAY,
  type Effect,
  formatDate,
  formatNumber,
  HOUR,
  isRealMail,
  likeliestRequest,
  localTime,
  type Matter,
  type Message,
  MINUTE,
  type Optional,
  type Owner,
  openRequestsIn,
  rememberList,
  row,
  setMatter,
  speakerOf,
  toned,
  unansweredMessages,
  type Widget,
  without,
  zip,
} from '../../sdk';
import { REPLY_NEEDED, type SortingNote } from './labels';
import type { Owed } from './owed';

const SORTED = 'sorted';
const REPLIES = 'reply-times';
const REPLIES_KEPT = 100;
const DAYS = { handled: 7, replies: 28 };

/** When the owner sent it, and how long the request had waited. Both are in seconds. */
export type ReplyTime = [sentAt: number, waited: number];

/** Counts the mail. When someone writes again, it also keeps the time of their first request. */
export function noteSorted(threadId: string, owed: Owed | undefined, context: AgentContext): Effect[] {
  const askedAt = owed?.label === REPLY_NEEDED ? owed.requests[0]?.date : undefined;
  const isKnown = askedAt === context.matter(threadId)?.askedAt;
  return [{ kind: 'count', counter: SORTED }, ...(isKnown ? [] : [setMatter(threadId, { askedAt: askedAt ?? null })])];
}

/** One for each of the owner's new messages that answers someone, measured from the first request that it answers. */
export function replyTimesIn(conversation: Message[], sentIds: string[], owner: Owner): ReplyTime[] {
  return conversation.flatMap((reply, index): ReplyTime[] => {
    if (!sentIds.includes(reply.id) || speakerOf(reply, owner) !== 'owner') return [];
    const openAt = (end: number): Message[] => unansweredMessages(conversation.slice(0, end), owner);
    const answered = without(openAt(index), openAt(index + 1));
    const request = openRequestsIn(answered, owner)[0] ?? likeliestRequest(answered, owner);
    return request
      ? [[Math.round(reply.date / 1000), Math.max(0, Math.round((reply.date - request.date) / 1000))]]
      : [];
  });
}

/** A thread can be handled twice, as after a retry, and its reply still counts once. */
export function rememberReplyTimes(times: ReplyTime[], { memory }: AgentContext): Effect[] {
  if (times.length === 0) return [];
  const known = memory.recall<ReplyTime[]>(REPLIES) ?? [];
  const added = times.filter(([sentAt, waited]) => !known.some((each) => each[0] === sentAt && each[1] === waited));
  return [rememberList(REPLIES, [...known, ...added].sort(([a], [b]) => a - b).slice(-REPLIES_KEPT))];
}

function formatDuration(duration: number): string {
  const [minutes, hours] = [Math.max(1, Math.round(duration / MINUTE)), Math.round(duration / HOUR)];
  if (minutes < 90) return counted(minutes, 'minute');
  return hours < 48 ? counted(hours, 'hour') : counted(Math.round(duration / DAY), 'day');
}

function handledRow({ tally, labels, now, timeZone }: CardContext): Optional<Widget> {
  const today = localTime(now, timeZone).date;
  const days = Array.from({ length: DAYS.handled }, (_, back) => addDays(today, -back));
  const given = categoriesIn(labels).map((label) => `label:${label}`);
  // A mail can get several labels, so their count is only a limit. But Undo lowers it, and earlier releases kept it.
  const sortedOn = (day: string): number => Math.min(tally([SORTED], [day]) || Infinity, tally(given, [day]));
  const sorted = days.reduce((sum, day) => sum + sortedOn(day), 0);
  const [drafts, archived] = [tally(['draft'], days), tally(['archive'], days)];
  const besides = [
    drafts > 0 && `${counted(drafts, 'draft')} written`,
    archived > 0 && `${formatNumber(archived)} archived`,
  ];
  const text = [bold(`${counted(sorted, 'mail')} sorted`), toned('quiet', besides.filter(Boolean).join(', '))];
  return sorted > 0 && row(text, { above: `Handled in the last ${DAYS.handled} days` });
}

function replyTimeRow({ memory, now, timeZone, labelName }: CardContext): Optional<Widget> {
  const recent = (memory.recall<ReplyTime[]>(REPLIES) ?? []).filter(
    ([sentAt]) => now - sentAt * 1000 < DAYS.replies * DAY,
  );
  const [first] = recent;
  if (!first) return undefined;
  const waits = recent.map(([, waited]) => waited * 1000).sort((a, b) => a - b);
  const middle = (waits.length - 1) / 2;
  const median = ((waits[Math.floor(middle)] ?? 0) + (waits[Math.ceil(middle)] ?? 0)) / 2;
  const replies = waits.length === 1 ? 'Your one reply' : `The median of ${waits.length} replies`;
  const basis = `${replies} to ${labelName(REPLY_NEEDED)} mail since ${formatDate(first[0] * 1000, timeZone)}`;
  return row([bold(formatDuration(median)), toned('quiet', basis)], { above: 'Time to your reply' });
}

/** Of each kind, in case the first has been deleted since the last run. */
const CANDIDATES = 2;

/** The ledger of an earlier release has no times, but Gmail's ids rise with time. */
function longestWaiting(waiting: Matter[], { memory }: CardContext): Matter[] {
  const since = ({ askedAt, at }: Matter): number => askedAt ?? at ?? 0;
  const dated = waiting.filter(since).sort((a, b) => since(a) - since(b));
  const undated = without(waiting, dated)
    .map((matter) => ({ ...matter, messageId: memory.note<SortingNote>(matter.threadId)?.on || matter.threadId }))
    .sort((a, b) => a.messageId.localeCompare(b.messageId));
  return [...dated.slice(0, CANDIDATES), ...undated.slice(0, CANDIDATES)];
}

function waitingRow(waiting: Matter[], context: CardContext): Optional<Widget> {
  const { mail, now } = context;
  const candidates = longestWaiting(waiting, context);
  // The row's link needs the owner's address. While Gmail gives neither that nor the senders, there is no row.
  const read = attempt(() => {
    const owner = mail.owner();
    const headers = mail.headers(candidates.map(({ messageId, threadId }) => messageId ?? threadId));
    return zip(candidates, headers).flatMap(([{ threadId, askedAt }, header]) =>
      header.ok && isRealMail(header.value) && speakerOf(header.value, owner) !== 'owner'
        ? [{ ...header.value, threadId, date: askedAt ?? header.value.date }]
        : [],
    );
  });
  const [longest] = read.ok ? read.value.sort((a, b) => a.date - b.date) : [];
  if (!longest) return undefined;
  const { from, subject, date, threadId } = longest;
  const who = `${clip(from.name || from.email, 60)}, ${formatDuration(now - date)}`;
  const above = waiting.length > 1 ? `Waiting longest, of ${formatNumber(waiting.length)}` : 'Waiting for your reply';
  return row([bold(who), toned('quiet', clip(subject, 120))], { above, threadId });
}

export function helpingRows(context: CardContext): Optional<Widget>[] {
  const waiting = context.matters().filter(({ owed }) => owed === 'reply');
  return [handledRow(context), replyTimeRow(context), waiting.length > 0 && waitingRow(waiting, context)];
}
