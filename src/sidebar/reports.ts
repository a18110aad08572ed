import {
  aside,
  bold,
  button,
  buttons,
  type Card,
  field,
  paragraph,
  row,
  section,
  type Tone,
  toned,
} from '../core/cards';
import { groupBy } from '../core/lists';
import type { ServiceFinding } from '../core/ports/platform';
import type { CheckResult, SelfTestReport } from '../core/self-test-result';
import { modelSettings } from '../models/settings';
import { type AgentPart, fillFrame, problemSection } from './frame';
import { countWidgets } from './pages';

export interface LessonsView {
  lessons: { id: string; agentName: string; text: string }[];
  parts: AgentPart[];
}

/** Leaves the agents' sections over half of a card. */
const LESSONS_PER_PAGE = 30;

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

// The cards that only tell: the check-up, a failure, the self-test and the Studio step.

const LEVELS: [ServiceFinding['level'], string, Tone][] = [
  ['problem', 'Problems', 'bad'],
  ['warning', 'Warnings', 'warning'],
  ['ok', 'In order', 'good'],
];

/** What is in order is folded away while something is not. */
export function checkupCard(findings: ServiceFinding[]): Card {
  const isAllWell = findings.every(({ level }) => level === 'ok');
  const sections = LEVELS.map(([level, title, tone]) => {
    const rows = findings
      .filter((finding) => finding.level === level)
      .map(({ subject, message }) =>
        row([bold(toned(tone, subject === modelSettings.model.name ? 'Model' : subject)), message]),
      );
    return level === 'ok' && !isAllWell
      ? section(`${title} (${rows.length})`, rows, 0)
      : section(level === 'ok' ? 'Everything is in order' : title, rows);
  });
  return {
    title: 'Check-up',
    sections: [...sections, !isAllWell && section(undefined, [buttons(button('Settings', 'settings'))])],
  };
}

/** In place of a card that could not be built. */
export function failureCard(message: string): Card {
  return {
    title: 'Mailroom cannot show this',
    sections: [
      section(undefined, [
        paragraph(toned('bad', message)),
        buttons(button('Try again', 'reload'), button('Check everything', 'checkUp')),
      ]),
    ],
  };
}

const GROUPS: [CheckResult['status'], string, Tone][] = [
  ['failed', 'Failed', 'bad'],
  ['waiting', 'Waiting for the next run', 'warning'],
  ['skipped', 'Skipped', 'quiet'],
  ['passed', 'Passed', 'good'],
];

const PASSES_SHOWN_AT_FIRST = 3;

export function selfTestCard({ ok, finished, summary, checks, text }: SelfTestReport): Card {
  const groups = GROUPS.map(([status, title, tone]) => {
    const alike = groupBy(
      checks.filter((check) => check.status === status),
      ({ detail }) => detail,
    );
    const rows = [...alike].map(([detail, same]) =>
      row([bold(toned(tone, same.map(({ name }) => name).join(', '))), detail]),
    );
    return section(title, rows, status === 'passed' ? PASSES_SHOWN_AT_FIRST : undefined);
  });
  return {
    title: 'Self-test',
    sections: [
      section(undefined, [
        paragraph(bold(toned(ok ? 'good' : 'bad', summary))),
        !finished &&
          aside(
            'A card has 30 seconds, so the next run does the rest. Running selfTest in the script editor does it all at once.',
          ),
      ]),
      ...groups,
      section('For a bug report', [
        field('selfTestReport', {
          title: 'Report, with call times',
          hint: 'It holds no address, key or mail text.',
          value: text,
          multiline: true,
        }),
      ]),
    ],
  };
}

/** What Workspace Studio shows when the step is added to a flow. */
export function studioCard(): Card {
  const text =
    'Put this step after the starter for new mail, and Mailroom sorts and drafts as mail arrives. It has nothing to set up here. Start Mailroom in Gmail first.';
  return { title: 'Run Mailroom', sections: [section(undefined, [paragraph(text)])] };
}
