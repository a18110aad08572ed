import type { DiscardEffect } from '../effects';
import { hasCode, isAboutOneItem, type MailroomError, type Result, success } from '../errors';
import { recordHoldUp } from '../failures';
import { zip } from '../lists';
import type { DraftRef } from '../ports/mailbox';
import type { DiscardIntent } from '../records';
import { draftCheckFailed } from '../self-test-result';
import type { Services } from '../services';
import { isUntouched } from '../thread';

const keyOf = ({ draftId }: DraftRef): string => `discard ${draftId}`;

/** The last look before a draft is replaced or deleted. It always asks Gmail afresh. */
export function stillUntouched({ mailbox }: Services, drafts: DraftRef[]): Result<boolean>[] {
  return zip(drafts, mailbox.draftMessages(drafts.map(({ draftId }) => draftId))).map(([ours, current]) => {
    if (current.ok) return success(isUntouched(current.value, ours));
    return hasCode(current.error, 'not-found') ? success(false) : current;
  });
}

export function intendDiscard(
  { ledger }: Services,
  agent: string,
  { threadId, reason }: Omit<DiscardEffect, 'kind'>,
): void {
  const record = ledger.threads.get(threadId);
  if (!record?.draft) return;
  const { draftId, messageId, ...rest } = record.draft;
  record.draft = rest;
  ledger.drafts.delete(threadId);
  // A draft that the owner refined is theirs.
  if (rest.refined) return;
  // Where saving a draft does not change its id, an edited draft cannot be told from an untouched one.
  if (!draftId || !messageId || draftCheckFailed(ledger)) return;
  const intent: DiscardIntent = { kind: 'discard', agent, threadId, reason, draftId, messageId };
  ledger.outbox.set(keyOf(intent), intent);
}

export function writeDiscards(services: Services, intents: DiscardIntent[]): void {
  const { ledger, mailbox, journal } = services;
  const settle = (intent: DiscardIntent, error?: MailroomError): void => {
    if (error && error.code !== 'not-found' && !isAboutOneItem(error)) recordHoldUp(journal, intent.agent, error);
    else ledger.outbox.delete(keyOf(intent));
  };

  const untouched = zip(intents, stillUntouched(services, intents)).flatMap(([intent, check]) => {
    if (check.ok && check.value) return [intent];
    settle(intent, check.ok ? undefined : check.error);
    return [];
  });
  for (const [intent, result] of zip(untouched, mailbox.deleteDrafts(untouched.map(({ draftId }) => draftId)))) {
    const { agent, threadId, reason } = intent;
    settle(intent, result.ok ? undefined : result.error);
    if (result.ok) journal.record({ agent, kind: 'discard', threadId, summary: 'removed its untouched draft', reason });
    mailbox.forget([threadId]);
  }
}
