// The Lessons card: what each agent has learnt, and forgetting it.
import type { Agent } from '../core/agent';
import type { Reply } from '../core/cards';
import { attempt, MailroomError } from '../core/errors';
import { fingerprint } from '../core/fingerprint';
import { lessonsOf } from '../core/memory';
import { type Lesson, lessonsIn } from '../knowledge/lessons';
import type { LessonsView } from '../sidebar/lessons';
import type { App } from './assemble';
import { cardContextFor } from './card-context';
import { BUSY } from './controls';
import { withRunner } from './execution';

export const agentsThatLearn = ({ registry }: App): Agent[] => registry().agents.filter(({ cards }) => cards?.lessons);

/** As they stand now. Throws when the folder is unreadable. */
function currentLessons({ knowledge, ledger }: App, agent: Agent): (Lesson & { id: string })[] {
  const lessons = lessonsIn(lessonsOf(agent.id, knowledge, ledger, true));
  return lessons.map((lesson) => ({ ...lesson, id: `${agent.id}.${fingerprint(lesson.entry)}` }));
}

export function lessonsView(app: App): LessonsView {
  const views = agentsThatLearn(app).map((agent): LessonsView => {
    const lessons = currentLessons(app, agent);
    const own = attempt(() => {
      const { sections = [], remarkOn } = agent.cards?.lessons?.(cardContextFor(app, agent)) ?? {};
      return { sections, remarks: lessons.map(({ line }) => remarkOn?.(line)) };
    });
    return {
      lessons: lessons.map(({ id, entry }, index) => {
        const remark = own.ok && own.value.remarks[index];
        return { id, agentName: agent.name, text: remark ? `${entry} (${remark})` : entry };
      }),
      parts: [{ agent, sections: own.ok ? { ok: true, value: own.value.sections } : own }],
    };
  });
  return { lessons: views.flatMap(({ lessons }) => lessons), parts: views.flatMap(({ parts }) => parts) };
}

/** An agent that finds one of its own lines gone never learns it again. */
export function forgetLesson(id: string): Reply {
  const { state } = withRunner('card', (runner, app) => {
    const agent = agentsThatLearn(app).find((each) => id.startsWith(`${each.id}.`));
    if (!agent) return 'done';
    const matching = (): Lesson[] => currentLessons(app, agent).filter((lesson) => lesson.id === id);
    const revisions = matching().map(({ line }) => ({ from: line }));
    if (revisions.length === 0) return 'done';
    const outcome = runner.perform(agent, [{ kind: 'revise', revisions, reason: 'You asked to forget one.' }]);
    if (matching().length === 0) return outcome;
    const refusal = `Mailroom may not write to agents/${agent.id}/memory.md. Delete the line there yourself.`;
    throw [...app.journal.faults.values()][0] ?? new MailroomError('permission', refusal);
  });
  return state === 'busy' ? { problem: BUSY } : { message: 'Forgotten.' };
}
