/** Saving a reply as a draft, and withdrawing one. A draft that the owner has touched is theirs, and neither changes it. */
import {
  type AnyEffectType,
  defineEffect,
  type EffectServices,
  type Origin,
  type Outcome,
} from '../../core/effect-type';
import type { DiscardEffect, DraftEffect } from '../../core/effects';
import { existing, hasCode, type Result, success, unwrap } from '../../core/errors';
import { essence } from '../../core/fingerprint';
import { entryBytes } from '../../core/ledger';
import { zip } from '../../core/lists';
import { fitDetails } from '../../core/memory';
import type { DraftRef, Mailbox } from '../../core/ports/mailbox';
import type { Intent, KeptDraft, QueueEntry } from '../../core/records';
import { draftCheckFailed } from '../../core/self-test-result';
import { draftHolder, isUntouched } from '../../core/thread';
import { formatMoment } from '../../core/time';
import { rememberForUndo, UNDO } from '../../core/undo';
import { composeReply } from '../../mail/compose';
import { isWrittenByOwner } from '../../mail/owner';
import { followUpEnvelope, replyEnvelope } from '../../mail/recipients';
import { clip } from '../../mail/text';

/** The last look before a draft is replaced or deleted. It always asks Gmail afresh. */
function stillUntouched(mailbox: Mailbox, drafts: DraftRef[]): Result<boolean>[] {
  return zip(drafts, mailbox.draftMessages(drafts.map(({ draftId }) => draftId))).map(([ours, current]) => {
    if (current.ok) return success(isUntouched(current.value, ours));
    return hasCode(current.error, 'not-found') ? success(false) : current;
  });
}

// Saving a draft

const KEPT_BYTES = 6500;
/** Of a text too long to keep whole, at least this much is kept. */
const KEPT_CHARS = 1000;
/** Far above any reply. A model that runs on is cut here, and the gap says so. */
const LONGEST_DRAFT = 20_000;
const CUT_SHORT = '\n\n[The draft was cut here, as it was too long]';

interface StoredDraft {
  threadId: string;
  /** The message that it responds to. */
  answers: string;
  kept: KeptDraft;
}

interface NewDraft extends StoredDraft {
  mime: string;
  replaces?: DraftRef;
}

/** Without `ref`, the draft was made but the owner has since edited or discarded it. */
interface DraftReceipt {
  ref?: DraftRef;
}

/** The intent holds the queue entry as well, and both must fit in one property. */
function whatToKeep({ body, details, shorten }: DraftEffect, entry: QueueEntry | undefined): KeptDraft {
  const fits = (kept: KeptDraft): boolean => entryBytes(['', [kept, entry]]) <= KEPT_BYTES;
  // Gmail has the text in any case, but warnings and gaps are nowhere else. So a long text gives way to them.
  const room = details === undefined ? 0 : Math.min(entryBytes(['', details]), KEPT_BYTES / 2);
  const text = entryBytes(['', [body, entry]]) + room < KEPT_BYTES - 100 ? body : clip(body, KEPT_CHARS);
  return { text, details: fitDetails(details, (each) => fits({ text, details: each }), shorten) };
}

/** The recipients come from the original's headers, here, whichever agent wrote the words. */
function prepareDraft(effect: DraftEffect, services: EffectServices, { agent, entry }: Origin): NewDraft | undefined {
  const { ledger, mailbox, journal } = services.engine;
  const { threadId, original } = effect;
  const isTooLong = effect.body.length > LONGEST_DRAFT;
  const body = isTooLong ? clip(effect.body, LONGEST_DRAFT - CUT_SHORT.length) + CUT_SHORT : effect.body;
  const decline = (reason: string): undefined => {
    journal.record({ agent, kind: 'skip', threadId, summary: 'no draft', reason });
  };

  const owner = mailbox.owner();
  const envelope = isWrittenByOwner(original, owner)
    ? followUpEnvelope(original, owner)
    : replyEnvelope(original, owner);
  if ('refusal' in envelope) return decline(envelope.refusal);

  const ours = ledger.threads.get(threadId)?.draft;
  const holder = draftHolder(mailbox.outlines([threadId]).flatMap(unwrap), ours);
  if (holder === 'owner') return decline('You have a draft of your own in this thread.');
  if (holder === 'mailroom' && ours?.refined && !entry?.changes.some(({ kind }) => kind === 'requested'))
    return decline('You have refined the draft in this thread, so it stays.');
  if (holder === 'mailroom' && draftCheckFailed(ledger))
    return decline('A draft is already there. Mailroom replaces none, as it cannot tell whether you edited it.');

  return {
    threadId,
    answers: original.id,
    kept: whatToKeep({ ...effect, body }, entry),
    mime: composeReply({ original, envelope, body, sentAt: formatMoment(original.date, services.timeZone()) }),
    replaces: holder === 'mailroom' ? (ours as DraftRef) : undefined,
  };
}

/** If the owner got to the earlier draft first, nothing is written, and the agent looks again in the next run. */
function saveDrafts(drafts: NewDraft[], { engine: { mailbox } }: EffectServices): (Result<DraftReceipt> | undefined)[] {
  const replaced = drafts.flatMap(({ replaces }) => replaces ?? []);
  const checks = new Map(zip(replaced, stillUntouched(mailbox, replaced)));
  const checkOf = ({ replaces }: NewDraft): Result<boolean> => (replaces && checks.get(replaces)) ?? success(true);
  const clear = drafts.filter((each) => {
    const check = checkOf(each);
    return check.ok && check.value;
  });
  const requests = clear.map(({ threadId, mime, replaces }) => ({ threadId, mime, draftId: replaces?.draftId }));
  const results = new Map(zip(clear, mailbox.saveDrafts(requests)));

  return drafts.map((each) => {
    const [check, result] = [checkOf(each), results.get(each)];
    if (!result) return check.ok ? undefined : check;
    if (result.ok) return success({ ref: result.value });
    return each.replaces && hasCode(result.error, 'not-found') ? undefined : result;
  });
}

/** History shows a draft even if the owner has discarded it since, which a look at the thread would not. */
function findDraft(intent: Intent<StoredDraft>, { engine }: EffectServices): DraftReceipt | undefined {
  const { mailbox, ledger } = engine;
  const previous = ledger.threads.get(intent.threadId)?.draft?.messageId;
  const first = engine
    .addedSince(intent.cursor)
    ?.find(
      ({ threadId, messageId, labels }) =>
        threadId === intent.threadId && labels.includes('DRAFT') && messageId !== previous,
    );
  // If the history has expired and the draft was made after all, the agent takes it for the owner's and adds none.
  if (!first) return undefined;

  const ref = mailbox.drafts().find(({ messageId }) => messageId === first.messageId);
  const [message] = existing(mailbox.messages(ref ? [ref.messageId] : []));
  const ourWords = essence(intent.kept.text);
  const isOurs = message && isUntouched(message, ref) && ourWords && essence(message.fullText).startsWith(ourWords);
  return isOurs ? { ref } : {};
}

function confirmDraft(intent: Intent<StoredDraft>, { ref }: DraftReceipt, { engine }: EffectServices): Outcome {
  const { ledger, mailbox } = engine;
  const { agent, threadId, answers, kept } = intent;
  const refined = intent.wake?.changes.some((change) => change.kind === 'requested' && change.instruction.trim());
  ledger.touch(threadId).draft = { agent, answers, ...ref, ...(refined && { refined }) };
  ledger.drafts.delete(threadId);
  if (ref) {
    ledger.drafts.set(threadId, kept);
    rememberForUndo(engine, threadId, { drafted: true });
  }
  mailbox.forget([threadId]);
  return { summary: 'drafted', counters: ['draft'] };
}

const draft = defineEffect<DraftEffect, NewDraft, DraftReceipt, 'mime' | 'replaces'>({
  kind: 'draft',
  delivery: 'look-before-retry',
  inMailbox: true,
  unstored: ['mime', 'replaces'],
  describe: () => 'would draft',
  prepare: prepareDraft,
  write: saveDrafts,
  find: findDraft,
  afterWrite: confirmDraft,
});

// Withdrawing a draft

type Withdrawal = DraftRef & { threadId: string };

/** The draft stops being tracked in any case. It is deleted only if it may still be untouched. */
function prepareDiscard({ threadId }: DiscardEffect, services: EffectServices, origin: Origin): Withdrawal | undefined {
  const { ledger } = services.engine;
  const record = ledger.threads.get(threadId);
  if (!record?.draft || ![record.draft.agent, UNDO].includes(origin.agent)) return undefined;
  const { draftId, messageId, ...rest } = record.draft;
  record.draft = rest;
  ledger.drafts.delete(threadId);
  // Where saving a draft does not change its id, an edited draft cannot be told from an untouched one.
  if (rest.refined || !draftId || !messageId || draftCheckFailed(ledger)) return undefined;
  return { threadId, draftId, messageId };
}

/** Says of each draft whether it was deleted. */
function deleteUntouched(drafts: Withdrawal[], { engine: { mailbox } }: EffectServices): Result<boolean>[] {
  const checks = zip(drafts, stillUntouched(mailbox, drafts));
  const untouched = checks.flatMap(([each, check]) => (check.ok && check.value ? [each] : []));
  const results = new Map(zip(untouched, mailbox.deleteDrafts(untouched.map(({ draftId }) => draftId))));
  mailbox.forget(untouched.map(({ threadId }) => threadId));
  return checks.map(([each, check]) => {
    const result = results.get(each);
    return result?.ok === false ? result : check;
  });
}

/** An agent can withdraw only its own draft, so it needs no permission. */
const discard = defineEffect<DiscardEffect, Withdrawal, boolean>({
  kind: 'discard',
  delivery: 'repeatable',
  inMailbox: true,
  allowedBy: () => [],
  keyOf: ({ draftId }) => `discard ${draftId}`,
  describe: () => 'would remove its draft, if untouched',
  wouldCount: () => [],
  prepare: prepareDiscard,
  write: deleteUntouched,
  afterWrite: (_intent, wasDeleted) => (wasDeleted ? { summary: 'removed its untouched draft' } : undefined),
});

export const draftEffects: AnyEffectType[] = [draft, discard];
