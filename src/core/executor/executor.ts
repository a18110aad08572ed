import { threadIdOf, type WriteEffect } from '../effects';
import { attempt } from '../errors';
import { recordFailure } from '../failures';
import { without } from '../lists';
import { checkBudget, keep } from '../memory';
import { putBack } from '../queue';
import type { OldIntent as Intent, QueueEntry } from '../records';
import type { Services } from '../services';
import type { Settings } from '../settings/setting';
import { isOwnersLabelling } from '../thread';
import { UNDO } from '../undo';
import { intendDiscard, writeDiscards } from './discards';
import { type PreparedDraft, prepareDraft, writeDrafts } from './drafts';
import { intendRelabelling, toRelabelIntent, writeLabels } from './labels';
import { type Actor, authorize } from './permissions';
import { rehearse } from './rehearsal';
import { writeRevisions } from './revisions';
import { holdReport, reportsToMerge, requireRoomToSend } from './send-limits';
import { type PreparedSend, prepareForward, prepareSend, writeSends } from './sends';

/** The only code that changes mail. Every write is in the saved ledger before it is tried. */
export interface Executor {
  /** `wakes` is the work that these deeds finish. Any whose deed fails goes back in the queue. */
  execute(actor: Actor & { dryRun: boolean }, deeds: WriteEffect[], wakes?: Map<string, QueueEntry>): void;
  /**
   * Writes what waits in the outbox and is safe to repeat. Sync first, as the owner may have overruled it. During a
   * pause, only an undo is written.
   */
  flush(): void;
}

const ofKind = <Kind extends Intent['kind']>(kind: Kind, intents: Intent[]): Extract<Intent, { kind: Kind }>[] =>
  intents.filter((intent): intent is Extract<Intent, { kind: Kind }> => intent.kind === kind);

const REACHES_GMAIL = ['label', 'archive', 'draft', 'discard', 'send', 'forward'];

export function createExecutor(services: Services, settings: Settings, timeZone: () => string): Executor {
  const { ledger, journal, registry, pause } = services;

  const write = (intents: Intent[]): void => {
    const [discards, relabellings, revisions] = [
      ofKind('discard', intents),
      ofKind('relabel', intents),
      ofKind('revise', intents),
    ];
    if (discards.length + relabellings.length + revisions.length === 0) return;
    ledger.save();
    writeDiscards(services, discards);
    writeLabels(services, relabellings);
    writeRevisions(services, revisions);
  };

  const execute: Executor['execute'] = (actor, deeds, wakes = new Map()) => {
    const agent = actor.id;
    // The owner may have pressed Pause while the agent was deciding.
    if (!actor.dryRun && deeds.some(({ kind }) => REACHES_GMAIL.includes(kind)) && pause.isOnNow()) {
      for (const [threadId, wake] of wakes) putBack(ledger, agent, threadId, wake);
      return;
    }
    const isAboutThreads = wakes.size > 0;
    const toMerge = isAboutThreads ? reportsToMerge(services, deeds) : [];
    // What was left over, or has failed once, waits for the next flush.
    const earlier = [...ledger.outbox.values()];
    const drafts: PreparedDraft[] = [];
    const sends: PreparedSend[] = [];

    const intend = (deed: WriteEffect, wake: QueueEntry | undefined): void => {
      switch (deed.kind) {
        case 'label':
        case 'archive': {
          // Undoing the tidying-up after an owner's choice would set our label beside theirs.
          const tidiesUp = deed.kind === 'label' && deed.add.length === 0 && wake?.changes.some(isOwnersLabelling);
          intendRelabelling(services, { ...toRelabelIntent(agent, deed), manner: tidiesUp ? 'final' : undefined });
          break;
        }
        case 'draft':
          drafts.push(...prepareDraft(services, agent, deed, timeZone(), wake));
          break;
        case 'discard':
          if (ledger.threads.get(deed.threadId)?.draft?.agent === agent) intendDiscard(services, agent, deed);
          break;
        case 'send':
          if (toMerge.includes(deed) && holdReport(services, agent, deed)) break;
          if (isAboutThreads) requireRoomToSend(services);
          sends.push(prepareSend(services, agent, deed, settings, wake));
          break;
        case 'forward':
          requireRoomToSend(services);
          sends.push(prepareForward(services, agent, deed, { settings, timeZone: timeZone() }, wake));
          break;
        case 'revise':
          ledger.outbox.set(ledger.nextKey(), { ...deed, agent });
          break;
        case 'skip':
          journal.record({ ...deed, agent, summary: 'left alone' });
          break;
        default:
          keep(agent, deed, ledger, journal);
      }
    };

    for (const deed of deeds) {
      const threadId = threadIdOf(deed);
      const wake = wakes.get(threadId ?? '');
      const result = attempt(() => {
        authorize(actor, deed, registry.managed);
        checkBudget(agent, deed, ledger);
        if (actor.dryRun) rehearse(journal, agent, deed);
        else intend(deed, wake);
      });
      if (result.ok) continue;
      const { error } = result;
      if (threadId && wake && error.code !== 'not-allowed') recordFailure(services, { agent, threadId, wake, error });
      else journal.fault(agent, error);
    }
    if (actor.dryRun) return;

    if (drafts.length + sends.length > 0) {
      ledger.save();
      writeDrafts(services, drafts);
      writeSends(services, sends);
    }
    write(without([...ledger.outbox.values()], earlier));
  };

  return {
    execute,
    flush: () => write([...ledger.outbox.values()].filter(({ agent }) => agent === UNDO || !pause.isOn())),
  };
}
