import type { CheckResult, SelfTestReport } from '../../core/self-test-result';
import { aside, bold, type Card, card, lines, paragraph, row, section, type Tone, textField, toned } from '../widgets';

const GROUPS: [CheckResult['status'], string, Tone][] = [
  ['failed', 'Failed', 'bad'],
  ['waiting', 'Waiting for the next run', 'wary'],
  ['skipped', 'Skipped', 'quiet'],
  ['passed', 'Passed', 'good'],
];

const PASSES_SHOWN_AT_FIRST = 3;

export function selfTestCard({ ok, finished, summary, checks, text }: SelfTestReport): Card {
  const groups = GROUPS.map(([status, title, tone]) => {
    const rows = checks
      .filter((check) => check.status === status)
      .map(({ name, detail }) => row(lines(bold(toned(tone, name)), detail)));
    return section(title, rows, status === 'passed' ? PASSES_SHOWN_AT_FIRST : undefined);
  });
  return card('Self-test', [
    section(undefined, [
      paragraph(bold(toned(ok ? 'good' : 'bad', summary))),
      !finished &&
        aside(
          'A card has 30 seconds, so the next run does the rest. Running selfTest in the script editor does it all at once.',
        ),
    ]),
    ...groups,
    section('For a bug report', [
      textField('selfTestReport', {
        title: 'Report, with call times',
        hint: 'It holds no address, key or mail text.',
        value: text,
        multiline: true,
      }),
    ]),
  ]);
}
