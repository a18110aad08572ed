/** Sending a mail and forwarding a message. Both go only to the owner, or to an address that the owner typed. */
import {
  type AnyEffectType,
  defineEffect,
  type EffectServices,
  type Origin,
  type Outcome,
} from '../../core/effect-type';
import type { ForwardEffect, SendEffect } from '../../core/effects';
import { attempt, existing, isAboutOneItem, MailroomError, type Result, unwrap } from '../../core/errors';
import { fingerprint } from '../../core/fingerprint';
import type { MessageRef } from '../../core/ports/mailbox';
import type { Intent } from '../../core/records';
import { formatMoment, MINUTE } from '../../core/time';
import { composeForward, composeMail } from '../../mail/compose';
import type { AttachedFile } from '../../mail/mime';
import { OWN_MAIL_HEADER } from '../../mail/owner';
import { forwardSubject } from '../../mail/subject';
import { countSend, dueReports, holdReport, requireRoomToSend, shouldMerge } from './limits';

/** Gmail takes 25 MB of mail, and encoding adds a third. */
const MOST_BYTES_TO_FORWARD = 18_000_000;
const CLOCK_SLACK = 5 * MINUTE;
const MOST_SENT_TO_SEARCH = 200;

interface StoredMail {
  action: 'send' | 'forward';
  summary: string;
  /** The mail carries this in a header, by which it is found again. */
  marker: string;
  subjectHash: string;
}

interface NewMail extends StoredMail {
  /** Called just before sending, so that only one mail's attachments are in memory at a time. */
  compose(): string;
}

const newMarker = ({ now, engine }: EffectServices): string => `${now}.${engine.ledger.nextKey()}`;

/** The types say so too, but an agent's mistake here would send mail to a stranger. */
function checkRecipient({ kind, to }: SendEffect | ForwardEffect, _services: EffectServices, agent: string): void {
  if (typeof to?.parse === 'function' || (kind === 'send' && to === undefined)) return;
  throw new MailroomError('not-allowed', `${agent} may not choose a recipient. Give "to" a setting, not an address.`);
}

function prepareSend(effect: SendEffect, services: EffectServices, { agent, batch }: Origin): NewMail | undefined {
  const { engine, mail, destination } = services;
  if (batch.isAboutThreads) {
    if (shouldMerge(engine, effect, batch.effects) && holdReport(engine, agent, effect)) return undefined;
    requireRoomToSend(engine);
  }
  const { text, html } = effect;
  const { email } = mail.owner();
  const to = [{ name: '', email: (effect.to && destination(effect.to)) ?? email }];
  const subject = `Mailroom: ${effect.subject}`;
  const marker = newMarker(services);
  return {
    action: 'send',
    summary: `sent "${effect.subject}"`,
    marker,
    subjectHash: fingerprint(subject),
    compose: () => composeMail({ from: { name: 'Mailroom', email }, to, subject, text, html, marker }),
  };
}

function prepareForward(effect: ForwardEffect, services: EffectServices): NewMail {
  const { engine, mail, destination } = services;
  const { original } = effect;
  requireRoomToSend(engine);
  const email = destination(effect.to);
  if (!email) throw new MailroomError('setting', `${effect.to.name} is not set; use ${effect.to.expects}.`);

  const fits = original.attachments.reduce((bytes, { size }) => bytes + size, 0) <= MOST_BYTES_TO_FORWARD;
  const files = (): AttachedFile[] => (fits && original.attachments.length > 0 ? mail.files(original.id) : []);
  const note = fits
    ? effect.note
    : `${effect.note}\n\nIts attachments are too large to forward; they are in the original.`;
  const sentAt = formatMoment(original.date, services.timeZone());
  const marker = newMarker(services);
  const forward = { from: mail.owner(), to: [{ name: '', email }], note, original, sentAt, marker };
  return {
    action: 'forward',
    summary: fits ? 'forwarded' : 'forwarded, without its oversized attachments',
    marker,
    subjectHash: fingerprint(forwardSubject(original.subject)),
    compose: () => composeForward({ ...forward, attachments: files() }),
  };
}

/** One at a time, so that nothing more is sent into an outage. */
function write(mails: NewMail[], { engine: { mailbox } }: EffectServices): (Result<MessageRef> | undefined)[] {
  let isOutage = false;
  return mails.map(({ compose }) => {
    if (isOutage) return undefined;
    const result = attempt(() => unwrap(mailbox.send(compose())));
    isOutage = !result.ok && !isAboutOneItem(result.error);
    return result;
  });
}

function find(intent: Intent<StoredMail>, { engine }: EffectServices): MessageRef | undefined {
  const { mailbox, ledger } = engine;
  const sentSince =
    engine
      .addedSince(intent.cursor)
      ?.filter(({ labels }) => labels.includes('SENT'))
      .map(({ messageId, threadId }) => ({ id: messageId, threadId })) ??
    mailbox.search([{ label: 'SENT', after: intent.at - CLOCK_SLACK }], MOST_SENT_TO_SEARCH).flatMap(unwrap);
  const unclaimed = sentSince.filter(({ id, threadId }) => ledger.threads.get(threadId)?.own !== id);

  return existing(mailbox.headers(unclaimed.map(({ id }) => id))).find(({ headers, subject }) => {
    // Gmail is not known to keep the header, so the subject stands in for it.
    const marker = headers[OWN_MAIL_HEADER.toLowerCase()];
    return marker === undefined ? fingerprint(subject) === intent.subjectHash : marker === intent.marker;
  });
}

function afterWrite({ action, summary }: Intent<StoredMail>, sent: MessageRef, { engine }: EffectServices): Outcome {
  engine.ledger.touch(sent.threadId).own = sent.id;
  countSend(engine);
  return { kind: action, summary, counters: [action] };
}

const sending = {
  storedAs: 'send',
  delivery: 'look-before-retry' as const,
  inMailbox: true,
  unstored: ['compose' as const],
  check: checkRecipient,
  write,
  find,
  afterWrite,
};

const send = defineEffect<SendEffect, NewMail, MessageRef, 'compose'>({
  ...sending,
  kind: 'send',
  allowedBy: ({ to }) => (to ? ['send'] : ['send', 'report']),
  describe: ({ subject }) => `would send "${subject}"`,
  prepare: prepareSend,
  due: ({ engine }, moment) => dueReports(engine, moment),
});

const forward = defineEffect<ForwardEffect, NewMail, MessageRef, 'compose'>({
  ...sending,
  kind: 'forward',
  allowedBy: () => ['send'],
  describe: () => 'would forward',
  prepare: prepareForward,
});

export const mailEffects: AnyEffectType[] = [send, forward];
