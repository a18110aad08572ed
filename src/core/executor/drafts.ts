import { composeReply } from '../../mail/compose';
import { isWrittenByOwner } from '../../mail/owner';
import { followUpEnvelope, replyEnvelope } from '../../mail/recipients';
import { clip } from '../../mail/text';
import type { DraftEffect } from '../effects';
import { hasCode, unwrap } from '../errors';
import { shortReason } from '../journal';
import { entryBytes } from '../ledger';
import { zip } from '../lists';
import type { DraftRef } from '../ports/mailbox';
import type { DraftIntent, KeptDraft, QueueEntry } from '../records';
import { draftCheckFailed } from '../self-test-result';
import type { Services } from '../services';
import { draftHolder } from '../thread';
import { formatMoment } from '../time';
import { rememberForUndo } from '../undo-steps';
import { stillUntouched } from './discards';
import { failed, intendOnce, landed, neverLanded } from './outcomes';

const KEPT_BYTES = 6500;

export interface PreparedDraft {
  key: string;
  intent: DraftIntent;
  mime: string;
  replaces?: DraftRef;
}

/** The intent holds the wake as well, and one entry too large would keep the whole ledger from being saved. */
function whatToKeep({ body, details }: DraftEffect, wake: QueueEntry | undefined): KeptDraft {
  const fits = (kept: KeptDraft): boolean => entryBytes(['', [kept, wake]]) <= KEPT_BYTES;
  return [{ text: body, details }, { text: body }].find(fits) ?? { text: clip(body, KEPT_BYTES / 6) };
}

/** The recipients come from the original's headers, here, whichever agent wrote the words. */
export function prepareDraft(
  services: Services,
  agent: string,
  effect: DraftEffect,
  timeZone: string,
  wake?: QueueEntry,
): PreparedDraft[] {
  const { ledger, mailbox, journal, clock } = services;
  const { threadId, original, body } = effect;
  const reason = shortReason(effect.reason);
  const decline = (why: string): [] => {
    journal.record({ agent, kind: 'skip', threadId, summary: 'no draft', reason: why });
    return [];
  };

  const owner = mailbox.owner();
  const envelope = isWrittenByOwner(original, owner)
    ? followUpEnvelope(original, owner)
    : replyEnvelope(original, owner);
  if ('refusal' in envelope) return decline(envelope.refusal);

  const ours = ledger.threads.get(threadId)?.draft;
  const holder = draftHolder(mailbox.outlines([threadId]).flatMap(unwrap), ours);
  if (holder === 'owner') return decline('You have a draft of your own in this thread.');
  if (holder === 'mailroom' && ours?.refined && !wake?.changes.some(({ kind }) => kind === 'requested'))
    return decline('You have refined the draft in this thread, so it stays.');
  if (holder === 'mailroom' && draftCheckFailed(ledger))
    return decline('A draft is already there. Mailroom replaces none, as it cannot tell whether you edited it.');

  const sentAt = formatMoment(original.date, timeZone);
  const mime = composeReply({ original, envelope, body, sentAt });
  const intent: DraftIntent = {
    kind: 'draft',
    agent,
    threadId,
    reason,
    wake,
    answers: original.id,
    kept: whatToKeep(effect, wake),
    cursor: ledger.head.cursor,
    at: clock.now(),
  };
  const replaces = holder === 'mailroom' ? (ours as DraftRef) : undefined;
  return [{ key: intendOnce(services, intent, effect.afterwards), intent, mime, replaces }];
}

/** Without `ref`, the draft was made but has since been edited or discarded, and is the owner's affair. */
export function draftLanded(services: Services, key: string, intent: DraftIntent, ref: DraftRef | undefined): void {
  const { ledger, mailbox, journal } = services;
  const { agent, threadId, answers, reason, kept } = intent;
  const refined = intent.wake?.changes.some((change) => change.kind === 'requested' && change.instruction.trim());
  ledger.touch(threadId).draft = { agent, answers, ...ref, ...(refined && { refined }) };
  ledger.drafts.delete(threadId);
  if (ref) {
    ledger.drafts.set(threadId, kept);
    rememberForUndo(services, threadId, { added: [], removed: [], drafted: true });
  }
  mailbox.forget([threadId]);
  journal.record({ agent, kind: 'draft', threadId, summary: 'drafted', reason });
  journal.count('draft');
  landed(services, key, intent);
}

/** Drops the drafts that would replace one which is no longer ours to replace. */
function clearToWrite(services: Services, prepared: PreparedDraft[]): PreparedDraft[] {
  const replaced = prepared.flatMap(({ replaces }) => replaces ?? []);
  const checks = new Map(zip(replaced, stillUntouched(services, replaced)));
  return prepared.filter(({ key, intent, replaces }) => {
    const check = replaces && checks.get(replaces);
    if (!check || (check.ok && check.value)) return true;
    // If the owner got there first, the agent looks again in the next run, and leaves it to them.
    if (check.ok) neverLanded(services, key, intent);
    else failed(services, key, intent, check.error);
    return false;
  });
}

export function writeDrafts(services: Services, prepared: PreparedDraft[]): void {
  const clear = clearToWrite(services, prepared);
  const results = services.mailbox.saveDrafts(
    clear.map(({ intent, mime, replaces }) => ({ threadId: intent.threadId, mime, draftId: replaces?.draftId })),
  );
  for (const [{ key, intent, replaces }, result] of zip(clear, results)) {
    if (result.ok) draftLanded(services, key, intent, result.value);
    else if (replaces && hasCode(result.error, 'not-found')) neverLanded(services, key, intent);
    else failed(services, key, intent, result.error);
  }
}
