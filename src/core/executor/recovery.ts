import type { Message } from '../../mail/message';
import { OWN_MAIL_HEADER } from '../../mail/owner';
import { existing, unwrap } from '../errors';
import { essence, fingerprint } from '../fingerprint';
import type { MailEvent } from '../ports/mailbox';
import type { DraftIntent, SendIntent } from '../records';
import type { Services } from '../services';
import { isUntouched } from '../thread';
import { MINUTE } from '../time';
import { draftLanded } from './drafts';
import { neverLanded } from './outcomes';
import { sendLanded } from './sends';

const CLOCK_SLACK = 5 * MINUTE;
const MOST_SENT_TO_SEARCH = 200;

/** Undefined when the history no longer reaches back to the intent. */
type AddedSince = MailEvent[] | undefined;

/** History shows a draft even if the owner has discarded it since, which a look at the thread would not. */
function recoverDraft(services: Services, key: string, intent: DraftIntent, added: AddedSince): void {
  const { mailbox, ledger } = services;
  const previous = ledger.threads.get(intent.threadId)?.draft?.messageId;
  const first = added?.find(
    ({ threadId, messageId, labels }) =>
      threadId === intent.threadId && labels.includes('DRAFT') && messageId !== previous,
  );
  // If it was made after all, the agent finds a draft that it cannot vouch for, and adds none.
  if (!first) {
    neverLanded(services, key, intent);
    return;
  }

  const ref = mailbox.drafts().find(({ messageId }) => messageId === first.messageId);
  const [message] = existing(mailbox.messages(ref ? [ref.messageId] : []));
  const ourWords = essence(intent.kept.text);
  const saysOurWords = ({ fullText }: Message): boolean =>
    essence(fullText).startsWith(ourWords) && ourWords.length > 0;
  draftLanded(services, key, intent, message && isUntouched(message, ref) && saysOurWords(message) ? ref : undefined);
}

function recoverSend(services: Services, key: string, intent: SendIntent, added: AddedSince): void {
  const { mailbox, ledger } = services;
  const sentSince =
    added
      ?.filter(({ labels }) => labels.includes('SENT'))
      .map(({ messageId, threadId }) => ({ id: messageId, threadId })) ??
    mailbox.search([{ label: 'SENT', after: intent.at - CLOCK_SLACK }], MOST_SENT_TO_SEARCH).flatMap(unwrap);
  const unclaimed = sentSince.filter(({ id, threadId }) => ledger.threads.get(threadId)?.own !== id);

  const sent = existing(mailbox.headers(unclaimed.map(({ id }) => id))).find(({ headers, subject }) => {
    // Gmail is not known to keep the header, so the subject stands in for it.
    const marker = headers[OWN_MAIL_HEADER.toLowerCase()];
    return marker === undefined ? fingerprint(subject) === intent.subjectHash : marker === intent.marker;
  });
  if (sent) sendLanded(services, key, intent, sent);
  else neverLanded(services, key, intent);
}

/** Finds out what became of the drafts and mails whose outcome an earlier execution never learnt. */
export function recover(services: Services): void {
  const histories = new Map<string, AddedSince>();
  const addedSince = (cursor: string): AddedSince => {
    if (!histories.has(cursor))
      histories.set(
        cursor,
        services.mailbox.history(cursor)?.events.filter(({ kind }) => kind === 'added'),
      );
    return histories.get(cursor);
  };

  for (const [key, intent] of [...services.ledger.outbox]) {
    if (intent.kind === 'draft') recoverDraft(services, key, intent, addedSince(intent.cursor));
    if (intent.kind === 'send') recoverSend(services, key, intent, addedSince(intent.cursor));
  }
}
