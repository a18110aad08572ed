import { aside, button, buttons, type Card, row, section } from '../core/cards';
import { countWidgets } from './draw';
import { type AgentPart, fillFrame, problemSection } from './frame';

export interface LessonsView {
  lessons: { id: string; agentName: string; text: string }[];
  parts: AgentPart[];
}

/** Leaves the agents' sections over half of a card. */
const LESSONS_PER_PAGE = 40;

/** The agents' sections stand on the first page. */
export function lessonsCard({ lessons, parts }: LessonsView, wantedPage = 0, problem?: string): Card {
  const lastPage = Math.max(0, Math.ceil(lessons.length / LESSONS_PER_PAGE) - 1);
  const page = Math.min(wantedPage, lastPage);
  const rows = lessons
    .slice(page * LESSONS_PER_PAGE, (page + 1) * LESSONS_PER_PAGE)
    .map(({ id, agentName, text }) =>
      row(text, { above: agentName, button: button('Forget', 'forget', { id, page: String(page) }) }),
    );
  return fillFrame('lessons', page === 0 ? parts : [], {}, ({ body }) => ({
    title: 'What Mailroom has learnt',
    sections: [
      problemSection(problem),
      ...body,
      section('Rules and lessons', [
        ...rows,
        rows.length + countWidgets(body) === 0 && aside('Nothing yet. It learns from what you correct and edit.'),
        buttons(
          page > 0 && button('Previous', 'turnLessons', { page: String(page - 1) }),
          page < lastPage && button('Next', 'turnLessons', { page: String(page + 1) }),
        ),
      ]),
    ],
  }));
}
