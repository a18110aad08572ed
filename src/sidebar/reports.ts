// The cards that only tell: the check-up, a failure, the self-test and the Studio step.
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
import type { Finding } from '../core/ports/platform';
import type { CheckResult, SelfTestReport } from '../core/self-test-result';

const MOST_FINDINGS = 30;

const LEVELS: [Finding['level'], string, Tone][] = [
  ['problem', 'Problems', 'bad'],
  ['warning', 'Warnings', 'warning'],
  ['ok', 'In order', 'good'],
];

export function checkupCard(findings: Finding[]): Card {
  const sections = LEVELS.map(([level, title, tone]) => {
    const rows = findings
      .filter((finding) => finding.level === level)
      .map(({ subject, message }) => row([bold(toned(tone, subject)), message]));
    const more = rows.length - MOST_FINDINGS;
    return section(title, [...rows.slice(0, MOST_FINDINGS), more > 0 && aside(`And ${more} more.`)]);
  });
  return { title: 'Check-up', sections };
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
    const rows = checks
      .filter((check) => check.status === status)
      .map(({ name, detail }) => row([bold(toned(tone, name)), detail]));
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
