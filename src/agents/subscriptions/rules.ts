// Mute and Digest only: the lines of memory.md that say so, and what they do to new mail and to the inbox.

import {
  type AgentContext,
  batchOf,
  byThread,
  categoriesIn,
  type Effect,
  essence,
  existing,
  fingerprint,
  formatRule,
  isInDomain,
  isOwnersLabelling,
  labelledBy,
  last,
  lazy,
  lessonsIn,
  type Message,
  type Revision,
  readRules,
  soleMessageOf,
  type Thread,
  unwrap,
  zip,
} from '../../sdk';
import {
  countMailings,
  isAboutOwnAffairs,
  isBulk,
  isMailing,
  keyOf,
  type Mailing,
  mailFrom,
  type RankedSender,
  rankSenders,
  type Sender,
  senderOf,
} from './senders';

export const SUMMARIZE = 'summarize';
export const REVIEW = 'review';

export const TREATMENTS = ['mute', 'digest only'] as const;

export type Treatment = (typeof TREATMENTS)[number];

export interface Rule {
  source: string;
  treatment: Treatment;
  line: string;
}

/** Any other line is the owner's own remark. */
export function rulesIn(context: AgentContext): Rule[] {
  return lessonsIn(context.lessons()).flatMap(({ line, text }) =>
    readRules(text).flatMap(({ source, to, subject, label }) => {
      const treatment = TREATMENTS.find((each) => essence(label).toLowerCase().startsWith(essence(each)));
      return treatment && source && !to && !subject ? [{ source, treatment, line }] : [];
    }),
  );
}

/** A rule for the address comes before one for its domain. */
export function ruleFor(address: string, rules: Rule[]): Rule | undefined {
  return (
    rules.find(({ source }) => source === address) ??
    rules.find(({ source }) => source.startsWith('@') && isInDomain(address, source.slice(1)))
  );
}

/** Ranks those of the senders that have no rule yet. A rule for a whole domain shows only once they are named. */
export function rankUndecided(senders: Sender[], context: AgentContext): RankedSender[] {
  if (senders.length === 0) return [];
  const rules = rulesIn(context);
  const undecided = senders.filter(({ key }) => !rules.some(({ source }) => fingerprint(source) === key));
  return rankSenders(undecided, context).filter(({ source }) => !ruleFor(source, rules));
}

/** Gives these senders the treatment, or with none takes their rules away. Others who share a line keep theirs. */
export function setRules(sources: string[], treatment: Treatment | undefined, context: AgentContext): Effect {
  const rules = rulesIn(context);
  const lineOf = (source: string, label: string): Revision => ({ to: `- ${formatRule({ source, label })}` });
  const outdated = rules.filter((rule) => sources.includes(rule.source) && rule.treatment !== treatment);
  const sharing = rules.filter((rule) => !outdated.includes(rule) && outdated.some(({ line }) => line === rule.line));
  const missing = sources.filter(
    (source) => !rules.some((rule) => rule.source === source && rule.treatment === treatment),
  );
  const revisions = [
    ...outdated.map(({ line }) => ({ from: line })),
    ...sharing.map((rule) => lineOf(rule.source, rule.treatment)),
    ...(treatment ? missing.map((source) => lineOf(source, treatment)) : []),
  ];
  return { kind: 'revise', revisions, reason: 'You chose so under Subscriptions.', undoable: true };
}

export interface Target {
  threadId: string;
  messageIds?: string[];
}

/** The digest takes what is labelled `summarize`, so Mute takes that label off. */
export function putAway(target: Target, labels: string[], treatment: Treatment): Effect[] {
  const reason = treatment === 'mute' ? 'You muted this sender.' : 'You chose Digest only for this sender.';
  const [add, remove] =
    treatment === 'mute' ? [[], [SUMMARIZE, REVIEW]] : labels.includes(REVIEW) ? [[SUMMARIZE], [REVIEW]] : [[], []];
  const relabel: Effect[] = remove.length > 0 ? [{ kind: 'label', ...target, add, remove, reason }] : [];
  return [...relabel, { kind: 'archive', ...target, reason }];
}

/** A thread's note is its sender's fingerprint while it holds bulk mail, so that clearing the inbox need not read it. */
const KEEP = false;

function markToKeep({ id }: Thread, { memory }: AgentContext): Effect[] {
  return memory.note(id) ? [{ kind: 'note', threadId: id, value: KEEP }] : [];
}

const isRoutine = ({ labels }: Thread): boolean => labels.includes(SUMMARIZE) || labels.includes(REVIEW);

/** Of bulk mail that the sorter finds worth a look, a newsletter can be missed, but not an alert. */
function canBeMissed(message: Message, context: AgentContext): boolean {
  const isAlert = message.labels.includes(REVIEW) && !isMailing(message);
  return !isAlert && !isAboutOwnAffairs(message) && context.matter(message.threadId)?.importance !== 'high';
}

/** The sorter has read and judged the mail first, so whatever it found to be owed or important gets through. */
export function afterSorting(threads: Thread[], context: AgentContext): Effect[] {
  const { mail } = context;
  const rules = lazy(() => rulesIn(context));
  const mailings: Mailing[] = [];
  const inHand = ({ id }: Thread): Message | undefined => last(mail.alreadyRead?.(id) ?? []);

  const { effects } = batchOf(threads)
    .step((thread) => {
      const isJustSorted = categoriesIn(context.labels).some((label) => labelledBy(thread, label) === 'agent');
      if (!isJustSorted || thread.changes.some(isOwnersLabelling)) return markToKeep(thread, context);
      // If an earlier run sorted it, it is read again only when a rule may apply.
      return inHand(thread) || (isRoutine(thread) && rules().length > 0) ? thread : markToKeep(thread, context);
    })
    .stepWith(
      (sorted) => mail.messages(sorted.map((thread) => inHand(thread)?.id ?? thread.newestMessageId ?? thread.id)),
      (thread, message): Effect[] => {
        if (!isBulk(message, mail.owner())) return markToKeep(thread, context);
        mailings.push({ message, isSuspicious: !thread.labels.includes(SUMMARIZE) });
        if (!isRoutine(thread) || !canBeMissed(message, context)) return markToKeep(thread, context);
        const rule = ruleFor(message.from.email, rules());
        if (!rule || !message.labels.includes('INBOX'))
          return [{ kind: 'note', threadId: thread.id, value: keyOf(message) }];
        return putAway({ threadId: thread.id, messageIds: soleMessageOf(thread) }, thread.labels, rule.treatment);
      },
    );
  return [...effects, ...countMailings(mailings, context)];
}

/** One Undo has room for this many threads. */
const MOST_CLEARED = 300;
/** What a card's time and quota allow for threads without a note. Beyond a few, they are judged by their headers. */
const MOST_READ = { inFull: 25, byHeaders: 100 };

export interface InboxThread extends Target {
  source: string;
  messageIds: string[];
}

/** The senders' threads in the inbox, without those that are starred, owed or in one of the owner's categories. */
export function inboxThreadsOf(sources: string[], { mail, memory, labels }: AgentContext): InboxThread[] {
  const withoutLabels = ['STARRED', ...categoriesIn(labels).filter((label) => label !== SUMMARIZE && label !== REVIEW)];
  const searches = sources.map((source) => ({ ...mailFrom(source), label: 'INBOX', withoutLabels }));
  const threads = zip(sources, mail.search(searches, MOST_CLEARED + 1)).flatMap(([source, found]) =>
    [...byThread(unwrap(found))].map(([threadId, messages]) => ({
      source,
      threadId,
      messageIds: messages.map(({ id }) => id),
    })),
  );
  const distinct = new Map(threads.map((thread) => [thread.threadId, thread]));
  return [...distinct.values()].filter(({ threadId }) => memory.note(threadId) !== KEEP);
}

/** Those of the threads that hold only bulk mail, and how many there was no room to look at. */
export function bulkAmong(threads: InboxThread[], context: AgentContext): { bulk: InboxThread[]; left: number } {
  const { mail, memory } = context;
  const taken = threads.slice(0, MOST_CLEARED);
  const isNoted = ({ threadId, source }: InboxThread): boolean => memory.note(threadId) === fingerprint(source);
  const unknown = taken.filter((thread) => !isNoted(thread));
  const toRead = unknown.slice(0, MOST_READ.byHeaders);
  const ids = toRead.flatMap(({ messageIds }) => messageIds.slice(0, 1));
  const read = existing(ids.length <= MOST_READ.inFull ? mail.messages(ids) : mail.headers(ids));
  const isFoundBulk = ({ threadId, source }: InboxThread): boolean =>
    read.some(
      (message) =>
        message.threadId === threadId &&
        senderOf(message) === source &&
        isBulk(message, mail.owner()) &&
        canBeMissed(message, context),
    );
  return {
    bulk: taken.filter((thread) => isNoted(thread) || isFoundBulk(thread)),
    left: threads.length - taken.length + unknown.length - toRead.length,
  };
}
