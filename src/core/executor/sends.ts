import { composeForward, composeMail } from '../../mail/compose';
import type { AttachedFile } from '../../mail/mime';
import { forwardSubject } from '../../mail/subject';
import type { ForwardEffect, SendEffect } from '../effects';
import { attempt, isAboutOneItem, MailroomError, type Result, unwrap } from '../errors';
import { fingerprint } from '../fingerprint';
import { shortReason } from '../journal';
import type { MessageRef } from '../ports/mailbox';
import type { QueueEntry, SendIntent } from '../records';
import type { Services } from '../services';
import type { Settings } from '../settings/setting';
import { formatMoment } from '../time';
import { failed, intendOnce, landed, neverLanded } from './outcomes';
import { countSend } from './send-limits';

export interface PreparedSend {
  key: string;
  intent: SendIntent;
  /** Called just before sending, so that only one mail's attachments are in memory at a time. */
  compose(): string;
}

/** Gmail takes 25 MB of mail, and encoding adds a third. */
const MOST_BYTES_TO_FORWARD = 18_000_000;

interface Outgoing {
  subject: string;
  summary: string;
  compose(marker: string): string;
}

function intendMail(
  services: Services,
  agent: string,
  effect: SendEffect | ForwardEffect,
  mail: Outgoing,
  wake?: QueueEntry,
): PreparedSend {
  const { ledger, clock } = services;
  const marker = `${clock.now()}.${ledger.nextKey()}`;
  const intent: SendIntent = {
    kind: 'send',
    action: effect.kind,
    agent,
    threadId: effect.threadId,
    reason: shortReason(effect.reason),
    summary: mail.summary,
    marker,
    subjectHash: fingerprint(mail.subject),
    cursor: ledger.head.cursor,
    at: clock.now(),
    wake,
  };
  return { key: intendOnce(services, intent, effect.afterwards), intent, compose: () => mail.compose(marker) };
}

export function prepareSend(
  services: Services,
  agent: string,
  effect: SendEffect,
  settings: Settings,
  wake?: QueueEntry,
): PreparedSend {
  const { text, html } = effect;
  const { email } = services.mailbox.owner();
  const to = [{ name: '', email: (effect.to && settings.get(effect.to)) ?? email }];
  const subject = `Mailroom: ${effect.subject}`;
  const compose = (marker: string): string =>
    composeMail({ from: { name: 'Mailroom', email }, to, subject, text, html, marker });
  return intendMail(services, agent, effect, { subject, summary: `sent "${effect.subject}"`, compose }, wake);
}

export function prepareForward(
  services: Services,
  agent: string,
  effect: ForwardEffect,
  { settings, timeZone }: { settings: Settings; timeZone: string },
  wake?: QueueEntry,
): PreparedSend {
  const { original } = effect;
  const email = settings.get(effect.to);
  if (!email) throw new MailroomError('setting', `${effect.to.name} is not set; use ${effect.to.expects}.`);

  const fits = original.attachments.reduce((bytes, { size }) => bytes + size, 0) <= MOST_BYTES_TO_FORWARD;
  const files = (): AttachedFile[] =>
    fits && original.attachments.length > 0 ? services.mailbox.files(original.id) : [];
  const note = fits
    ? effect.note
    : `${effect.note}\n\nIts attachments are too large to forward; they are in the original.`;
  const forward = { from: services.mailbox.owner(), to: [{ name: '', email }], note, original };
  const compose = (marker: string): string =>
    composeForward({ ...forward, attachments: files(), sentAt: formatMoment(original.date, timeZone), marker });
  const summary = fits ? 'forwarded' : 'forwarded, without its oversized attachments';
  return intendMail(services, agent, effect, { subject: forwardSubject(original.subject), summary, compose }, wake);
}

export function sendLanded(services: Services, key: string, intent: SendIntent, sent: MessageRef): void {
  const { agent, action, threadId, summary, reason } = intent;
  services.ledger.touch(sent.threadId).own = sent.id;
  services.journal.record({ agent, kind: action, threadId, summary, reason });
  services.journal.count(action);
  countSend(services);
  landed(services, key, intent);
}

/** One at a time, so that nothing more is sent into an outage. */
export function writeSends(services: Services, prepared: PreparedSend[]): void {
  let outage = false;
  for (const { key, intent, compose } of prepared) {
    const result: Result<MessageRef> | undefined = outage
      ? undefined
      : attempt(() => unwrap(services.mailbox.send(compose())));
    if (!result) neverLanded(services, key, intent);
    else if (result.ok) sendLanded(services, key, intent, result.value);
    else {
      failed(services, key, intent, result.error);
      outage = !isAboutOneItem(result.error);
    }
  }
}
