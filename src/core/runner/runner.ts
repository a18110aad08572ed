import type { Agent, AgentContext } from '../agent';
import type { Deed } from '../effects';
import { attempt, MailroomError } from '../errors';
import { createExecutor } from '../executor/executor';
import { recover } from '../executor/recovery';
import { restRefusedAgents } from '../executor/refusals';
import { undoLastRun } from '../executor/undo';
import type { Workbench } from '../executor/workbench';
import { adoptMailbox } from '../install';
import type { Quota } from '../ports/mailbox';
import type { RunReport } from '../report';
import { coreSettings } from '../settings/core-settings';
import type { Settings } from '../settings/setting';
import type { Thread } from '../thread';
import { createSync } from '../trigger/sync';
import { MAILROOM, sendAlerts, updateFaults } from './alerts';
import { createDispatcher } from './dispatcher';
import { createPace } from './pace';
import { isScheduleOwed, runSchedules } from './schedules';
import { changesMail, createTurns } from './turn';

/** With fewer threads waiting, the next run comes soon enough, and sleeping would only spend trigger time. */
const LARGE_BACKLOG = 100;

const DAY_SPENT =
  "Apps Script's trigger time for the last 24 hours is nearly used up. Mail waits until there is more; a faster MODEL or a longer RUN_EVERY_MINUTES needs less.";

export interface Circumstances {
  settings: Settings;
  quota: Quota;
  timeZone(): string;
  contextFor(agent: Agent, unfinished: Thread[]): AgentContext;
}

/** Each method is one execution's work. The caller holds the lock. */
export interface Runner {
  run(): RunReport['state'];
  /** Only the schedules that are due or asked for. */
  runSchedules(): RunReport['state'];
  /** Only one thread, after `prepare` has queued it or changed it. */
  attend(threadId: string, prepare: () => void): RunReport['state'];
  /** Carries out deeds in an agent's name, at the owner's request. */
  perform(agent: Agent, deeds: Deed[]): RunReport['state'];
  undo(): RunReport['state'];
}

export function createRunner(bench: Workbench, circumstances: Circumstances): Runner {
  const { ledger, mailbox, journal, clock } = bench;
  const { settings, quota, timeZone, contextFor } = circumstances;
  const pace = createPace(ledger, quota, clock);
  const sync = createSync(ledger, mailbox, bench.roster, journal, clock);
  const executor = createExecutor(bench, settings, timeZone);
  const dispatcher = createDispatcher(bench, createTurns(bench, executor, sync, contextFor), pace, settings);
  const isDry = (): boolean => settings.get(coreSettings.dryRun);

  const catchUp = (): void => {
    const dryRun = isDry();
    const isLost = ledger.head.cursor === '';
    if (isLost) adoptMailbox(bench, 'found-missing');
    recover(bench);
    const changed = sync();
    if (dryRun) return;
    if (isLost || changed.size > 0) mailbox.createLabels(mailbox.missingLabels());
    executor.flush();
  };

  /** Labels from one agent wake the next within the same run, and new mail always goes before old. */
  const workOffQueue = (onlyThread?: string): void => {
    while (dispatcher.onLabel(onlyThread) || dispatcher.postLabel(onlyThread));
  };

  const withWaits = (work: () => void, urgency: 'backlog' | 'owner-is-waiting'): void => {
    work();
    const worthAWait = (): boolean => urgency === 'owner-is-waiting' || dispatcher.ready() >= LARGE_BACKLOG;
    while (dispatcher.ranShort() && worthAWait() && pace.waitForQuota(urgency)) {
      dispatcher.resume();
      sync();
      work();
    }
  };

  const dueSchedules = (): void => runSchedules(bench, dispatcher, pace, circumstances);

  const stateAfter = (completed: boolean): RunReport['state'] => {
    if (completed && (dispatcher.ranShort() || isScheduleOwed(ledger, dispatcher.able()))) return 'more';
    if (journal.faults.size > 0) return 'stuck';
    const hasSetbacks =
      journal.problems.some(({ threadId }) => threadId) && [...ledger.queue.values()].some(({ tries }) => tries);
    return !completed || hasSetbacks || ledger.outbox.size > 0 ? 'more' : 'done';
  };

  /** Whatever happens in `work`, the fault is noted and the ledger is saved. */
  const execution = (work: () => void, afterwards?: (completed: boolean) => void): RunReport['state'] => {
    const outcome = attempt(() => {
      catchUp();
      work();
      // Reading our own echoes now keeps the next run idle.
      if (journal.actions.some(({ dryRun, kind }) => !dryRun && kind !== 'skip')) sync();
    });
    if (!outcome.ok) {
      journal.fault(MAILROOM, outcome.error);
      ledger.head.restUntil = outcome.error.retryAt;
    }
    afterwards?.(outcome.ok);
    pace.close();
    // A ledger without a cursor is a lost one, and must look lost to the next run too.
    if (ledger.head.cursor !== '') ledger.save();
    return stateAfter(outcome.ok);
  };

  const takeStock = (completed: boolean): void => {
    if (pace.isDaySpent()) journal.fault('trigger time', new MailroomError('quota', DAY_SPENT));
    const leftBacklog = !pace.allowsBacklog() && dispatcher.ready() > 0;
    updateFaults(bench, completed && !dispatcher.ranShort() && pace.hasTime() && !leftBacklog);
    if (completed && journal.faults.size === 0) ledger.head.lastGoodRunAt = clock.now();
    const dryRun = attempt(isDry);
    if (ledger.head.cursor !== '' && !(dryRun.ok && dryRun.value)) attempt(() => sendAlerts(bench, executor));
  };

  return {
    run: () => {
      if (ledger.head.paused) return 'paused';
      if (clock.now() < (ledger.head.restUntil ?? 0)) return 'more';
      const work = (): void => {
        workOffQueue();
        dueSchedules();
      };
      const state = execution(() => {
        restRefusedAgents(bench);
        withWaits(work, 'backlog');
      }, takeStock);
      const isCutShort = dispatcher.ready() > 0 || (state === 'done' && !pace.hasTime());
      return isCutShort && !journal.faults.has(MAILROOM) ? 'more' : state;
    },
    runSchedules: () => execution(() => withWaits(dueSchedules, 'owner-is-waiting')),
    attend: (threadId, prepare) =>
      execution(() => {
        prepare();
        sync();
        workOffQueue(threadId);
      }),
    perform: (agent, deeds) =>
      execution(() => executor.execute({ ...agent, dryRun: isDry() && deeds.some(changesMail) }, deeds)),
    undo: () =>
      execution(() => {
        if (isDry()) throw new MailroomError('setting', 'DRY_RUN is on, so nothing was undone. Turn it off first.');
        undoLastRun(bench, executor);
      }),
  };
}
