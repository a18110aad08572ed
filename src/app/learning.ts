import { categorizer } from '../agents/categorizer/agent';
import { CORRECTED, correctionsIn, withdrawnFrom } from '../agents/categorizer/corrections';
import { type Rehearsal, rehearse } from '../agents/categorizer/rehearsal';
import { readRules, type TypedRule } from '../agents/categorizer/rule-syntax';
import { faultIn, readRulebook, readsBack, rulesInSetting, spellRule } from '../agents/categorizer/rules';
import { replyDrafter } from '../agents/reply-drafter/agent';
import { DRAFT_COUNTERS } from '../agents/reply-drafter/learning';
import { type Agent, categoriesIn } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import { fingerprint } from '../core/fingerprint';
import { groupBy } from '../core/lists';
import { keep, lessonsOf } from '../core/memory';
import { addDays, weekdayOf } from '../core/time';
import { type Lesson, lessonsIn } from '../knowledge/lessons';
import { clip } from '../mail/text';
import type { LessonsView, Lesson as ListedLesson, WeekScore } from '../sidebar/views';
import { contextFor } from './agent-context';
import type { App } from './assemble';
import { exclusively, withRunner } from './execution';
import { allAgents } from './folder-agents';

/** Their subjects fit the Gmail quota that a run leaves to the sidebar. */
const CORRECTIONS_LISTED = 10;

function allLessons({ knowledge, ledger }: App): (Lesson & { id: string; agent: Agent })[] {
  return [categorizer, replyDrafter].flatMap((agent) =>
    lessonsIn(lessonsOf(agent.id, knowledge, ledger, true)).map((lesson) => ({
      ...lesson,
      agent,
      id: `${agent.id}.${fingerprint(lesson.entry)}`,
    })),
  );
}

/** Every line that is learnt or that the owner wrote, as it stands now. Throws when the folder is unreadable. */
export function listLessons(parts: App): ListedLesson[] {
  return allLessons(parts).map((lesson) => {
    const { id, agent, entry } = lesson;
    const fault = agent === categorizer && faultIn(lesson, categoriesIn(parts.registry().labels));
    return { id, agentName: agent.name, text: fault ? `${entry} (Not applied. ${fault})` : entry };
  });
}

/** Why lines of the categorizer's memory.md that were meant as rules are not applied. It reads Drive. */
export function wrongRulesInMemory(parts: App): string[] {
  const context = contextFor(parts, categorizer);
  const faults = lessonsIn(context.lessons(true)).flatMap((line) => faultIn(line, categoriesIn(context.labels)) ?? []);
  return faults.map((fault) => `memory.md: ${fault}`);
}

export function wrongRulesInSetting({ settings, ledger }: App): string[] {
  const labels = allAgents(ledger).flatMap((agent) => agent.labels ?? []);
  return rulesInSetting(settings, categoriesIn(labels)).faults;
}

/** The owner's newest corrections, each with whether a rule now covers it. Throws when the folder is unreadable. */
export function listCorrections(parts: App): LessonsView['corrections'] {
  const context = contextFor(parts, categorizer);
  const { rules } = readRulebook(context, false);
  const all = correctionsIn(context.memory);
  const newest = all.slice(-CORRECTIONS_LISTED).reverse();
  const headers = attempt(() => parts.mailbox.headers(newest.map(({ on }) => on)));
  const listed = newest.map(({ threadId, source, given, wanted }, index) => {
    const header = headers.ok ? headers.value[index] : undefined;
    const hasRule = rules.find((rule) => rule.source === source)?.label === wanted && wanted !== undefined;
    const allowsRule = wanted !== undefined && !hasRule && readsBack({ source, label: wanted });
    const subject = header?.ok ? clip(header.value.subject, 120) : undefined;
    return { threadId, subject, source, given, wanted, hasRule, allowsRule };
  });
  return { listed, earlier: all.length - listed.length };
}

const comesFirst = (rule: TypedRule, place: string): MailroomError =>
  new MailroomError('setting', `Your rule "${spellRule(rule)}" comes first. Change it in ${place}.`);

/** Turns a correction into a rule of the owner's, in place of any other for its sender. False when a run holds the lock. */
export function makeRule(threadId: string): boolean {
  const { state } = withRunner('card', (runner, parts) => {
    const context = contextFor(parts, categorizer);
    const { source = '', wanted: label = '' } =
      correctionsIn(context.memory).find((each) => each.threadId === threadId) ?? {};
    if (!readsBack({ source, label }))
      throw new MailroomError('not-found', 'That correction is no longer kept. Open Lessons again.');

    const inSetting = rulesInSetting(parts.settings, categoriesIn(context.labels)).rules;
    const overriding = inSetting.find((rule) => rule.source === source);
    if (overriding && overriding.label !== label) throw comesFirst(overriding, 'LABEL_RULES');

    const isOnlyAboutSource = ({ text }: Lesson): boolean =>
      readRules(text).length === 1 && readRules(text)[0]?.source === source;
    const line = `- ${spellRule({ source, label })}`;
    const replaced = lessonsIn(context.lessons(true)).filter((each) => isOnlyAboutSource(each) && each.line !== line);
    const revisions = [...replaced.map((each) => ({ from: each.line })), { to: line }];
    const outcome = runner.perform(categorizer, [{ kind: 'revise', revisions, reason: 'You made a rule.' }]);

    const deciding = readRulebook(context, true).rules.find((rule) => rule.source === source);
    if (deciding?.label === label) return outcome;
    const [fault] = parts.journal.faults.values();
    if (fault) throw fault;
    if (deciding) throw comesFirst(deciding, 'agents/categorizer/memory.md');
    throw new MailroomError(
      'setting',
      `The rule could not be kept. Add "${spellRule({ source, label })}" to LABEL_RULES.`,
    );
  });
  return state !== 'busy';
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
export function weeklyScores({ ledger, registry }: App): WeekScore[] {
  const total = (days: string[], counters: string[]): number =>
    days.flatMap((day) => counters.map((name) => ledger.tallies.get(day)?.[name] ?? 0)).reduce((a, b) => a + b, 0);
  const allDays = [...ledger.tallies.keys()].sort();
  const labelCounters = categoriesIn(registry().labels).map((label) => `label:${label}`);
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
