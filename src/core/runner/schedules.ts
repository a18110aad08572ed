import type { Agent } from '../agent';
import type { Workbench } from '../executor/workbench';
import { recordScheduleFailure } from '../failures';
import type { Ledger } from '../ledger/ledger';
import { dueDay } from '../schedule';
import type { Settings } from '../settings/setting';
import { type Dispatcher, hookSource } from './dispatcher';
import type { Pace } from './pace';
import { changesMail } from './turn';

/** Makes an agent's schedule due now. With `day`, this also counts as that day's turn. */
export function requestSchedule(ledger: Ledger, agentId: string, now: number, day?: string): void {
  const mark = ledger.schedules.get(agentId) ?? { at: now };
  ledger.schedules.set(agentId, { ...mark, ...(day && { day }), owed: mark.owed ?? now });
}

export function isScheduleOwed(ledger: Ledger, agents: Agent[]): boolean {
  return agents.some(({ id }) => ledger.schedules.get(id)?.owed);
}

/** Runs what is due. A schedule stays owed until its last part has gone out, over as many runs as that takes. */
export function runSchedules(
  { ledger, journal, clock, roster }: Workbench,
  dispatcher: Dispatcher,
  pace: Pace,
  { settings, timeZone }: { settings: Settings; timeZone: () => string },
): void {
  for (const agent of dispatcher.able()) {
    const { schedule, id } = agent;
    if (!schedule || journal.faults.has(hookSource(agent, 'schedule'))) continue;
    const mark = ledger.schedules.get(id) ?? { at: clock.now() };
    ledger.schedules.set(id, mark);
    const day = dueDay(schedule.at(settings), clock.now(), timeZone(), mark);
    if (day) Object.assign(mark, { at: clock.now(), day, owed: clock.now() });

    while (mark.owed && pace.hasTime()) {
      const occasion = mark.owed;
      const { deeds, obstacle, crash } = dispatcher.turn(agent, (context) => schedule.run(context, occasion));
      if (crash) {
        journal.fault(hookSource(agent, 'schedule'), crash);
        const next = recordScheduleFailure({ ledger, journal }, { agent: id, occasion, error: crash });
        if (next === 'give-up') delete mark.owed;
      }
      if (crash || obstacle) break;
      // A dry run changes nothing, so it would be shown the same part for ever.
      if (roster.isDry(agent) || !deeds.some(changesMail)) delete mark.owed;
    }
  }
}
