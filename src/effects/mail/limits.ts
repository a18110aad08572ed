/** How much mail may go out, and the reports that wait so that they can share a mail. */
import { afterwardsOf, type SendEffect, type WriteEffect } from '../../core/effects';
import { MailroomError } from '../../core/errors';
import { entryBytes, type Ledger } from '../../core/ledger';
import { groupBy, unique } from '../../core/lists';
import { HELD_REPORT } from '../../core/memory';
import type { Slot } from '../../core/ports/platform';
import type { Services } from '../../core/services';
import { DAY, HOUR } from '../../core/time';

/**
 * A free account may send 100 mails a day. Mail about single threads stops well short of that, so that digests and
 * alerts always have the rest.
 */
const SENDS_BEFORE_THE_RESERVE = 75;
/** After so many in a day, reports are collected and go out once an hour. */
const PROMPT_MAILS_A_DAY = 20;
/** More reports than this from one batch of threads go out as one mail. */
const MOST_SEPARATE_REPORTS = 3;
const HELD_BYTES = { one: 7000, worthAMail: 15_000, all: 30_000 };

/** A report that waits to be merged with others. */
interface HeldReport extends Pick<SendEffect, 'subject' | 'text' | 'afterwards'> {
  agent: string;
  at: number;
}

const sendTimesIn = (ledger: Ledger): Slot<number[]> => ledger.slot('send-times');

function recentSends({ ledger, clock }: Services): number[] {
  return (sendTimesIn(ledger).get() ?? []).filter((at) => at > clock.now() - DAY);
}

export function countSend(services: Services): void {
  sendTimesIn(services.ledger).set([...recentSends(services), services.clock.now()].slice(-SENDS_BEFORE_THE_RESERVE));
}

function hasRoomToSend(services: Services): boolean {
  const underWay = [...services.ledger.outbox.values()].filter(({ kind }) => kind === 'send');
  return recentSends(services).length + underWay.length < SENDS_BEFORE_THE_RESERVE;
}

/** Throws when only the reserve is left. */
export function requireRoomToSend(services: Services): void {
  if (hasRoomToSend(services)) return;
  throw new MailroomError(
    'quota',
    `Mailroom has sent ${SENDS_BEFORE_THE_RESERVE} mails in 24 hours. Further reports and forwards wait, so that the digest and alerts can still be sent.`,
  );
}

function heldReports({ slots }: Ledger): [string, HeldReport][] {
  return [...slots].filter((entry): entry is [string, HeldReport] => entry[0].includes(`/${HELD_REPORT}`));
}

const bytesOf = (entries: [string, HeldReport][]): number => entries.reduce((sum, each) => sum + entryBytes(each), 0);

/** Mail to another address is never merged, nor is mail that relabels a thread, which the owner may change meanwhile. */
function canWait(effect: WriteEffect): boolean {
  const relabels = afterwardsOf(effect).some(({ kind }) => kind === 'label' || kind === 'archive');
  return effect.kind === 'send' && !effect.to && !relabels;
}

/** Whether this report should wait for others, given all that its agent returned with it. */
export function shouldMerge(services: Services, effect: SendEffect, batch: WriteEffect[]): boolean {
  const reports = batch.filter(canWait).length;
  const fitsPromptly = recentSends(services).length + reports <= PROMPT_MAILS_A_DAY;
  return canWait(effect) && (reports > MOST_SEPARATE_REPORTS || !fitsPromptly);
}

/** False when the report is too long to keep, and must go out by itself. */
export function holdReport({ ledger, clock }: Services, agent: string, effect: SendEffect): boolean {
  const { subject, text, afterwards } = effect;
  const entry: [string, HeldReport] = [
    `${agent}/${HELD_REPORT}${ledger.nextKey()}`,
    { agent, at: clock.now(), subject, text, afterwards },
  ];
  if (entryBytes(entry) > HELD_BYTES.one || bytesOf([...heldReports(ledger), entry]) > HELD_BYTES.all) return false;
  ledger.slots.set(...entry);
  return true;
}

function merged(entries: [string, HeldReport][]): SendEffect {
  const reports = entries.map(([, report]) => report);
  const [subject = '', ...otherSubjects] = unique(reports.map((report) => report.subject));
  const hasOneSubject = otherSubjects.length === 0;
  const count = `${reports.length} reports`;
  return {
    kind: 'send',
    subject: reports.length === 1 ? subject : hasOneSubject ? `${subject} (${count})` : count,
    text: reports.map((each) => (hasOneSubject ? each.text : `${each.subject}\n\n${each.text}`)).join('\n\n* * *\n\n'),
    reason: 'Many reports came at once, so they share a mail.',
    afterwards: entries.flatMap(([key, { afterwards = [] }]) => [
      ...afterwards,
      { kind: 'remember', key: key.slice(key.lastIndexOf(HELD_REPORT)), value: undefined },
    ]),
  };
}

/** One mail for each agent whose held reports are due. `mid-run`, more may follow, so only a full mail is. */
export function dueReports(services: Services, moment: 'mid-run' | 'end-of-run'): [agent: string, mail: SendEffect][] {
  const { ledger, clock } = services;
  if (!hasRoomToSend(services)) return [];
  const isPrompt = recentSends(services).length < PROMPT_MAILS_A_DAY;
  const isInDoubt = (agent: string): boolean =>
    [...ledger.outbox.values()].some((intent) => intent.kind === 'send' && intent.agent === agent);
  return [...groupBy(heldReports(ledger), ([, { agent }]) => agent)].flatMap(([agent, entries]) => {
    const hasWaited = isPrompt || entries.some(([, { at }]) => clock.now() - at >= HOUR);
    const isDue = bytesOf(entries) >= HELD_BYTES.worthAMail || (moment === 'end-of-run' && hasWaited);
    return isDue && !isInDoubt(agent) ? [[agent, merged(entries)]] : [];
  });
}
