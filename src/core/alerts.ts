// Keeps track of the faults that last, and mails the owner once about each.
import type { WriteEffect } from './effects';
import type { Executor } from './execute';
import { EFFECT_FAULT, isWorthAMail, kindOfFault } from './failures';
import { unique } from './lists';
import { memoryOf } from './memory';
import type { Services } from './services';

/** Mailroom itself, where no agent is at fault or acting. */
export const MAILROOM = 'mailroom';

const TOLD = 'told';
const LOSS_TOLD = 'loss-told';

const LOSS_NOTICE = `Mailroom found its labels in your mailbox, but no record of its earlier work. Either its stored data was lost, or it has just taken over from another script.

It has taken the mailbox as it stands: labelled threads count as dealt with, every draft is yours, and only unlabelled inbox mail is sorted.

You need do nothing. For a new draft in a thread, take its label off and put it on again.`;

/** An agent does these even while it is held up, so they do not show that its fault is over. */
const TIDYING = ['skip', 'archive', 'discard', 'revise'];

/** A fault is over when a run has tried everything, or an agent that it held up has got work done, without meeting it. */
export function updateFaults({ ledger, journal, clock }: Services, triedEverything: boolean): void {
  const earlier = new Map(ledger.faults);
  const working = journal.actions.filter(({ kind }) => !TIDYING.includes(kind));
  const passed = working.flatMap(({ agent }) => earlier.get(agent)?.message ?? []);
  for (const [source, { message }] of earlier) {
    if (triedEverything || passed.includes(message)) ledger.faults.delete(source);
  }
  for (const [source, { code, message, service }] of journal.faults) {
    const met = { code, message: message.slice(0, 1000), service: source.startsWith(EFFECT_FAULT) ? source : service };
    const same = [...earlier.values()].find((fault) => kindOfFault(fault) === kindOfFault(met));
    ledger.faults.set(source, { ...met, since: same?.since ?? clock.startedAt });
  }
}

function dueAlerts({ ledger, journal, clock }: Services): WriteEffect[] {
  const memory = memoryOf(MAILROOM, ledger);
  const faults = [...ledger.faults.values()];
  const remembered = memory.recall<string[]>(TOLD) ?? [];
  const told = remembered.filter((kind) => faults.some((fault) => kindOfFault(fault) === kind));
  // A fault that this run did not meet may be over, though nothing has shown it yet.
  const met = [...ledger.faults].flatMap(([source, fault]) => (journal.faults.has(source) ? [fault] : []));
  const lasting = met.filter((fault) => !told.includes(kindOfFault(fault)) && isWorthAMail(fault, clock.startedAt));

  const effects: WriteEffect[] = told.length < remembered.length ? [{ kind: 'remember', key: TOLD, value: told }] : [];
  if (lasting.length > 0) {
    const messages = unique(lasting.map(({ message }) => message)).join('\n\n');
    effects.push({
      kind: 'send',
      subject: 'Something needs your attention',
      text: `Mailroom is held up:\n\n${messages}\n\nNothing is lost: the work waits, and is done once this is put right. You get this mail only once; Mailroom's card in Gmail shows how things stand.`,
      reason: 'A fault has lasted.',
      afterwards: [{ kind: 'remember', key: TOLD, value: unique([...told, ...lasting.map(kindOfFault)]) }],
    });
  }
  const { lostAt } = ledger.head;
  if (lostAt !== undefined && memory.recall(LOSS_TOLD) !== lostAt) {
    const afterwards = [{ kind: 'remember', key: LOSS_TOLD, value: lostAt } as const];
    effects.push({
      kind: 'send',
      subject: 'Starting afresh',
      text: LOSS_NOTICE,
      reason: 'The ledger was missing.',
      afterwards,
    });
  }
  return effects;
}

/** Mails the owner, once, about each fault that lasts. */
export function sendAlerts(services: Services, executor: Executor): void {
  const isAlertInFlight = [...services.ledger.outbox.values()].some(({ agent }) => agent === MAILROOM);
  if (!isAlertInFlight) executor.execute({ id: MAILROOM, may: ['report'], dryRun: false }, dueAlerts(services));
}
