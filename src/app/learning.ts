import { categorizer } from '../agents/categorizer/agent';
import { CORRECTED, withdrawnFrom } from '../agents/categorizer/learning/corrections';
import { type Rehearsal, rehearse } from '../agents/categorizer/learning/rehearsal';
import { faultIn, rulesInSetting } from '../agents/categorizer/learning/rules';
import { replyDrafter } from '../agents/reply-drafter/agent';
import { DRAFT_COUNTERS } from '../agents/reply-drafter/learning';
import { type Agent, categoriesIn } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import { fingerprint } from '../core/fingerprint';
import { lessonsOf } from '../core/lessons';
import { groupBy } from '../core/lists';
import { addDays, weekdayOf } from '../core/local-time';
import { keep } from '../core/memory';
import { type Lesson, lessonsIn } from '../knowledge/lessons';
import type { Lesson as ListedLesson, WeekScore } from '../sidebar/views';
import { contextFor } from './agent-context';
import type { Parts } from './assemble';
import { exclusively, withRunner } from './execution';

function allLessons({ knowledge, ledger }: Parts): (Lesson & { id: string; agent: Agent })[] {
  return [categorizer, replyDrafter].flatMap((agent) =>
    lessonsIn(lessonsOf(agent.id, knowledge, ledger, true)).map((lesson) => ({
      ...lesson,
      agent,
      id: `${agent.id}.${fingerprint(lesson.entry)}`,
    })),
  );
}

/** Every line that is learnt or that the owner wrote, as it stands now. Throws when the folder is unreadable. */
export function listLessons(parts: Parts): ListedLesson[] {
  return allLessons(parts).map((lesson) => {
    const { id, agent, entry } = lesson;
    const fault = agent === categorizer && faultIn(lesson, categoriesIn(parts.roster().labels));
    return { id, agentName: agent.name, text: fault ? `${entry} (Not applied. ${fault})` : entry };
  });
}

/** For the doctor: the sorting rules that name a label that no agent has. */
export function wrongRules(parts: Parts): string[] {
  const context = contextFor(parts, categorizer);
  const inSetting = attempt(() => rulesInSetting(context));
  const inMemory = lessonsIn(context.lessons(true)).flatMap(
    (lesson) => faultIn(lesson, categoriesIn(context.labels)) ?? [],
  );
  return [...(inSetting.ok ? [] : [inSetting.error.message]), ...inMemory.map((fault) => `memory.md: ${fault}`)];
}

/** False when a run holds the lock. An agent takes a line of its own that has gone as one never to learn again. */
export function forgetLesson(id: string): boolean {
  const { state } = withRunner('card', (runner, parts) => {
    const named = (): ReturnType<typeof allLessons> => allLessons(parts).filter((lesson) => lesson.id === id);
    const unwanted = named();
    const agent = unwanted[0]?.agent;
    if (!agent) return 'done';
    const revisions = unwanted.map(({ line }) => ({ from: line }));
    const outcome = runner.perform(agent, [{ kind: 'revise', revisions, reason: 'You asked to forget one.' }]);
    if (named().length === 0) return outcome;
    const refusal = `Mailroom may not write to agents/${agent.id}/memory.md. Delete the line there yourself.`;
    throw [...parts.journal.faults.values()][0] ?? new MailroomError('permission', refusal);
  });
  return state !== 'busy';
}

/** Oldest first, for the weeks in which anything was counted. It makes no request. */
export function weeklyScores({ ledger, roster }: Parts): WeekScore[] {
  const total = (days: string[], counters: string[]): number =>
    days.flatMap((day) => counters.map((name) => ledger.tallies.get(day)?.[name] ?? 0)).reduce((a, b) => a + b, 0);
  const allDays = [...ledger.tallies.keys()].sort();
  const labelCounters = categoriesIn(roster().labels).map((label) => `label:${label}`);
  const mondayOf = (day: string): string => addDays(day, -((weekdayOf(day) + 6) % 7));
  return [...groupBy(allDays, mondayOf)].map(([week, days]) => ({
    week,
    labelled: total(days, labelCounters),
    corrected: total(days, [CORRECTED]) - total(allDays, days.map(withdrawnFrom)),
    draftsUnchanged: total(days, [DRAFT_COUNTERS.unchanged]),
    draftsEdited: total(days, [DRAFT_COUNTERS.edited]),
    draftsDiscarded: total(days, [DRAFT_COUNTERS.discarded]),
  }));
}

/** Undefined when a run holds the lock. Throws when the model or the knowledge cannot be used. */
export function rehearseCorrections(): Rehearsal | undefined {
  return exclusively('card', (parts) => {
    const { knowledge, ledger, journal } = parts;
    knowledge.refresh();
    const { rehearsal, bookkeeping } = rehearse(contextFor(parts, categorizer));
    for (const entry of bookkeeping) keep(categorizer.id, entry, ledger, journal);
    if (bookkeeping.length > 0) ledger.save();
    return rehearsal;
  });
}
