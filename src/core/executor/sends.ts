import { composeMail } from '../../mail/compose';
import type { SendEffect } from '../effects';
import { isAboutOneItem, type Result } from '../errors';
import { fingerprint } from '../fingerprint';
import type { SendIntent, Wake } from '../ledger/records';
import type { MessageRef } from '../ports/mailbox';
import type { Settings } from '../settings/setting';
import { failed, intendOnce, landed, neverLanded } from './outcomes';
import type { Workbench } from './workbench';

export interface PreparedSend {
  key: string;
  intent: SendIntent;
  mime: string;
}

export function prepareSend(
  bench: Workbench,
  agent: string,
  effect: SendEffect,
  settings: Settings,
  wake?: Wake,
): PreparedSend {
  const { ledger, mailbox, clock } = bench;
  const { threadId, reason, text, html } = effect;
  const owner = mailbox.owner();
  const to = { name: '', email: (effect.to && settings.get(effect.to)) ?? owner.email };
  const subject = `Mailroom: ${effect.subject}`;
  const marker = `${clock.now()}.${ledger.nextKey()}`;
  const mime = composeMail({ from: { name: 'Mailroom', email: owner.email }, to: [to], subject, text, html, marker });

  const intent: SendIntent = {
    ...{ kind: 'send', action: 'send', agent, threadId, reason, wake, summary: `sent "${effect.subject}"` },
    ...{ marker, subjectHash: fingerprint(subject), cursor: ledger.head.cursor, at: clock.now() },
  };
  return { key: intendOnce(bench, intent, effect.afterwards), intent, mime };
}

export function sendLanded(bench: Workbench, key: string, intent: SendIntent, sent: MessageRef): void {
  const { agent, action, threadId, summary, reason } = intent;
  bench.ledger.touch(sent.threadId).own = sent.id;
  bench.journal.record({ agent, kind: action, threadId, summary, reason });
  bench.journal.count(action);
  landed(bench, key);
}

/** One at a time, so that nothing more is sent into an outage. */
export function writeSends(bench: Workbench, prepared: PreparedSend[]): void {
  let outage = false;
  for (const { key, intent, mime } of prepared) {
    const result: Result<MessageRef> | undefined = outage ? undefined : bench.mailbox.send(mime);
    if (!result) neverLanded(bench, key, intent);
    else if (result.ok) sendLanded(bench, key, intent, result.value);
    else {
      failed(bench, key, intent, result.error);
      outage = !isAboutOneItem(result.error);
    }
  }
}
