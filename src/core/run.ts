// One execution from start to end: catch up with Gmail, work through the queue, run the schedules, save.
import type { Agent, AgentContext } from './agent';
import { MAILROOM, sendAlerts, updateFaults } from './alerts';
import { createPace, type Pace, startingWithRoom } from './budget';
import { createDispatcher, type Dispatcher, hookSource } from './dispatch';
import type { AnyEffectType } from './effect-type';
import { actsForOwner, type WriteEffect } from './effects';
import { attempt, MailroomError, orElse } from './errors';
import { createExecutor, type Executor } from './execute';
import { recordScheduleFailure, restRefusedAgents } from './failures';
import { adoptMailbox, createSync } from './history';
import { createKillWatch } from './killed-runs';
import { createMissingLabels } from './labels';
import { isStarted, type Ledger } from './ledger';
import { createWorkFinder } from './missed-work';
import type { Quota } from './ports/mailbox';
import type { RunReport } from './records';
import type { Connections, Services } from './services';
import { coreSettings } from './settings/core-settings';
import type { Thread } from './thread';
import { dueDay } from './time';
import { createTurns } from './turn';

/** Makes an agent's schedule due now. With `day`, this also counts as that day's turn. */
export function requestSchedule(ledger: Ledger, agentId: string, now: number, day?: string): void {
  const mark = ledger.schedules.get(agentId) ?? { at: now };
  ledger.schedules.set(agentId, { ...mark, ...(day && { day }), owed: mark.owed ?? now });
}

function isScheduleOwed(ledger: Ledger, agents: Agent[]): boolean {
  return agents.some(({ id }) => ledger.schedules.get(id)?.owed);
}

/** Runs what is due. A schedule stays owed until its last part has gone out, over as many runs as that takes. */
function runSchedules(
  { ledger, journal, clock, registry }: Services,
  dispatcher: Dispatcher,
  executor: Executor,
  pace: Pace,
  { settings, timeZone }: Connections,
): void {
  for (const agent of dispatcher.workingAgents()) {
    const { schedule, id } = agent;
    if (!schedule || journal.faults.has(hookSource(agent, 'schedule'))) continue;
    const mark = ledger.schedules.get(id) ?? { at: clock.now() };
    ledger.schedules.set(id, mark);
    const time = attempt(() => schedule.at(settings));
    if (!time.ok) {
      journal.fault(hookSource(agent, 'schedule'), time.error);
      continue;
    }
    const day = dueDay(time.value, clock.now(), timeZone(), mark);
    if (day) Object.assign(mark, { at: clock.now(), day, owed: clock.now() });

    // While one part waits for its destination, the agent would only ask for it again.
    while (mark.owed && pace.hasTime() && !executor.isWaitingFor(id)) {
      const occasion = mark.owed;
      const { effects, obstacle, crash } = dispatcher.turn(agent, (context) =>
        schedule.run({ ...context, mail: startingWithRoom(context.mail) }, occasion),
      );
      if (crash) {
        journal.fault(hookSource(agent, 'schedule'), crash);
        const next = recordScheduleFailure({ ledger, journal }, { agent: id, occasion, error: crash });
        if (next === 'give-up') delete mark.owed;
      }
      if (crash || obstacle) break;
      // A dry run changes nothing, so it would be shown the same part for ever.
      if (registry.isDry(agent) || !effects.some(actsForOwner)) delete mark.owed;
    }
  }
}

/** With fewer threads waiting, the next run comes soon enough, and sleeping would only spend trigger time. */
const LARGE_BACKLOG = 100;

const DAY_SPENT =
  "Apps Script's trigger time for the last 24 hours is nearly used up. Mail waits until there is more; a faster MODEL or a longer RUN_EVERY_MINUTES needs less.";

export interface RunnerOptions {
  effects: AnyEffectType[];
  connections: Connections;
  quota: Quota;
  /** The trigger that started this execution, if one did. */
  triggerId: string | undefined;
  /** Tells the owner by other means than the ledger, and throws. */
  onFailedSave(error: MailroomError): never;
  contextFor(agent: Agent, unfinished: Thread[]): AgentContext;
  /** Called in each full run, after the sync and before the queue, for work that a button left to it. */
  beforeWork?(perform: (agent: Agent, effects: WriteEffect[]) => void): void;
}

/** Each method is one execution's work. The caller holds the lock. */
export interface Runner {
  run(): RunReport['state'];
  /** Only the schedules that are due or asked for. */
  runSchedules(): RunReport['state'];
  /** Only one thread, after `prepare` has queued it or changed it. During a pause, no agent follows. */
  attend(threadId: string, prepare: () => void): RunReport['state'];
  /** Carries out effects in an agent's name, at the owner's request. */
  perform(agent: Agent, effects: WriteEffect[]): RunReport['state'];
  /** Reverts the run that began at that time; by default, the last that changed anything. */
  undo(run?: number): RunReport['state'];
}

export function createRunner(services: Services, options: RunnerOptions): Runner {
  const { ledger, mailbox, journal, clock, registry, pause } = services;
  const { connections, quota, contextFor, triggerId } = options;
  const { settings } = connections;
  // The watch looks at the earlier runs, so it comes before the pace, which records this one.
  const killWatch = createKillWatch(services, triggerId !== undefined);
  const pace = createPace(ledger, clock, { quota, pause, triggerId });
  const sync = createSync(ledger, mailbox, registry, clock);
  const executor = createExecutor(services, options.effects, connections);
  const dispatcher = createDispatcher(
    services,
    createTurns(services, executor, sync, contextFor),
    pace,
    settings,
    killWatch,
  );
  const findMissedWork = createWorkFinder(services, (agent) => contextFor(agent, []));
  const isDry = (): boolean => settings.get(coreSettings.dryRun);

  /** Says whether the mailbox has changed. */
  const catchUp = (): boolean => {
    const dryRun = isDry();
    const isLost = !isStarted(ledger);
    if (isLost) adoptMailbox(services, 'found-missing');
    const changed = killWatch.duringSync(() => {
      executor.recover();
      return sync();
    });
    if (dryRun) return false;
    for (const message of mailbox.renameLabels()) journal.problem(new MailroomError('setting', message));
    if (isLost) createMissingLabels(mailbox);
    executor.flush();
    return changed.size > 0;
  };

  const isHeldUp = (id: string): boolean => {
    const agent = registry.agentWith(id);
    return journal.faults.has(id) || (agent ? registry.isDry(agent) : isDry());
  };

  /** Labels from one agent reach the next within the same run, and new mail always goes before old. */
  const processQueue = (onlyThread?: string): void => {
    do {
      if (onlyThread === undefined && pace.hasTime()) findMissedWork();
      executor.writeDue('mid-run', isHeldUp);
    } while (dispatcher.onLabel(onlyThread) || dispatcher.postLabel(onlyThread));
    executor.writeDue('end-of-run', isHeldUp);
  };

  const hasWorkToFind = (): boolean =>
    ledger.head.missed.some(
      ({ agent, notBefore }) => !notBefore && dispatcher.workingAgents().some(({ id }) => id === agent),
    );

  const withWaits = (work: () => void, urgency: 'backlog' | 'owner-is-waiting'): void => {
    work();
    const worthAWait = (): boolean =>
      urgency === 'owner-is-waiting' ||
      pace.isNextRunFarOff ||
      dispatcher.readyCount() >= LARGE_BACKLOG ||
      hasWorkToFind();
    while (dispatcher.ranShort() && worthAWait() && pace.waitForQuota(urgency)) {
      dispatcher.resume();
      sync();
      work();
    }
  };

  const dueSchedules = (): void => runSchedules(services, dispatcher, executor, pace, connections);

  const perform = (agent: Agent, effects: WriteEffect[]): void => {
    const dryRun = registry.isDry(agent) && effects.some(actsForOwner);
    executor.execute({ id: agent.id, may: registry.permissionsOf(agent), dryRun }, effects);
  };

  const stateAfter = (completed: boolean): RunReport['state'] => {
    if (pause.isOn()) return 'paused';
    if (completed && (dispatcher.ranShort() || isScheduleOwed(ledger, dispatcher.workingAgents()) || hasWorkToFind()))
      return 'more';
    if (journal.faults.size > 0) return 'stuck';
    const hasRetries =
      journal.problems.some(({ threadId }) => threadId) && [...ledger.queue.values()].some(({ tries }) => tries);
    return !completed || hasRetries || executor.hasWritesLeft() ? 'more' : 'done';
  };

  /** Whatever happens in `work`, the fault is noted and the ledger is saved. */
  const execution = (
    work: () => void,
    around?: { before(): void; after(completed: boolean): void },
  ): RunReport['state'] => {
    const outcome = attempt(() => {
      around?.before();
      const hasChanged = catchUp();
      work();
      // By now the list of labels has usually come along with some mail, and costs no request.
      if (hasChanged) createMissingLabels(mailbox);
      // Our writes appear in Gmail's history. Reading them now leaves the next run nothing to process.
      if (journal.actions.some(({ dryRun, kind }) => !dryRun && kind !== 'skip')) sync();
    });
    if (!outcome.ok) {
      journal.fault(MAILROOM, outcome.error);
      ledger.head.restUntil = outcome.error.retryAt;
    }
    around?.after(outcome.ok);
    pace.close();
    // A ledger without a cursor is a lost one, and must look lost to the next run too.
    const saved = isStarted(ledger) ? attempt(ledger.save) : undefined;
    if (saved?.ok === false) options.onFailedSave(saved.error);
    return stateAfter(outcome.ok);
  };

  const alertOwner = (): void => {
    if (isStarted(ledger) && !orElse(false, isDry)) attempt(() => sendAlerts(services, executor));
  };

  /** This run may be killed too, so it tells the owner and saves before it even reads the history. */
  const reviewKilledRuns = (): void => {
    const { mayBeKilled, fault } = killWatch.review();
    if (fault) journal.fault('killed runs', fault);
    if (!mayBeKilled || !isStarted(ledger)) return;
    if (fault) {
      updateFaults(services, false);
      alertOwner();
    }
    ledger.save();
  };

  const recordOutcome = (completed: boolean): void => {
    if (pace.isDaySpent()) journal.fault('trigger time', new MailroomError('quota', DAY_SPENT));
    const leftBacklog = !pace.allowsBacklog() && dispatcher.readyCount() > 0;
    updateFaults(services, completed && !dispatcher.ranShort() && pace.hasTime() && !leftBacklog);
    if (completed && journal.faults.size === 0) ledger.head.lastGoodRunAt = clock.now();
    alertOwner();
  };

  return {
    run: () => {
      if (pause.isOn()) return 'paused';
      if (clock.now() < (ledger.head.restUntil ?? 0)) return 'more';
      const work = (): void => {
        processQueue();
        dueSchedules();
      };
      const state = execution(
        () => {
          restRefusedAgents(services);
          options.beforeWork?.(perform);
          withWaits(work, 'backlog');
        },
        { before: reviewKilledRuns, after: recordOutcome },
      );
      const isCutShort = dispatcher.readyCount() > 0 || (state === 'done' && !pace.hasTime());
      return isCutShort && state !== 'paused' && !journal.faults.has(MAILROOM) ? 'more' : state;
    },
    runSchedules: () => (pause.isOn() ? 'paused' : execution(() => withWaits(dueSchedules, 'owner-is-waiting'))),
    attend: (threadId, prepare) =>
      execution(() => {
        prepare();
        sync();
        if (!pause.isOn()) processQueue(threadId);
      }),
    perform: (agent, effects) => execution(() => perform(agent, effects)),
    undo: (run = ledger.head.undoableRun) => {
      const state = execution(() => {
        if (isDry()) throw new MailroomError('setting', 'DRY_RUN is on, so nothing was undone. Turn it off first.');
        executor.undo(run);
      });
      // Pausing first and then undoing is the natural order.
      return state === 'paused' ? 'done' : state;
    },
  };
}
