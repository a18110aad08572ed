import type { Finding } from '../../core/ports/platform';
import {
  aside,
  bold,
  button,
  buttons,
  type Card,
  card,
  lines,
  paragraph,
  row,
  section,
  type Tone,
  toned,
} from '../widgets';

const MOST_FINDINGS = 30;

const LEVELS: [Finding['level'], string, Tone][] = [
  ['problem', 'Problems', 'bad'],
  ['warning', 'Warnings', 'wary'],
  ['ok', 'In order', 'good'],
];

export function checkupCard(findings: Finding[]): Card {
  const sections = LEVELS.map(([level, title, tone]) => {
    const rows = findings
      .filter((finding) => finding.level === level)
      .map(({ subject, message }) => row(lines(bold(toned(tone, subject)), message)));
    const more = rows.length - MOST_FINDINGS;
    return section(title, [...rows.slice(0, MOST_FINDINGS), more > 0 && aside(`And ${more} more.`)]);
  });
  return card('Check-up', sections);
}

/** In place of a card that could not be built. */
export function failureCard(message: string): Card {
  return card('Mailroom cannot show this', [
    section(undefined, [
      paragraph(toned('bad', message)),
      buttons(button('Try again', 'reload'), button('Check everything', 'checkUp')),
    ]),
  ]);
}
