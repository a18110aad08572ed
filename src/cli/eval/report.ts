import { block, count, oneLine, paint } from '../terminal';
import type { Evaluation } from './checks';
import {
  type Change,
  type Comparison,
  OTHER,
  type Scores,
  type Share,
  type SortingScores,
  type WritingScores,
} from './scores';
import { LABELS } from './sets';

type Row = (string | number)[];

const percent = (proportion: number): string => `${Math.round(proportion * 100)}%`;

function figure({ count, of, low, high }: Share): string {
  if (of === 0) return 'none to count';
  return `${percent(count / of).padStart(4)} (${count} of ${of}; ${percent(low)} to ${percent(high)})`;
}

function table(rows: Row[]): string {
  const cells = rows.map((row) => row.map((cell) => cell.toLocaleString('en')));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const aligned = (text: string, column: number): string =>
    rows.some((row) => typeof row[column] === 'number') ? text.padStart(width(column)) : text.padEnd(width(column));
  return cells.map((row) => `  ${row.map(aligned).join('   ')}`.trimEnd()).join('\n');
}

const section = (title: string, ...parts: string[]): string => `${paint('bold', title)}\n${parts.join('\n\n')}`;

function sortingSection({ missedReplies, correct, fallbacks, labels }: SortingScores): string {
  return section(
    'Sorting',
    table([
      ['reply_needed missed', figure(missedReplies)],
      ['right label', figure(correct)],
      ['fallback label, for want of an answer', figure(fallbacks)],
    ]),
    table([
      ['', 'precision', 'recall'],
      ...labels.map(({ label, precision, recall }) => [label, figure(precision), figure(recall)]),
    ]),
    table([
      ['true \\ sorted as', ...LABELS, `${OTHER} or none`],
      ...labels.map(({ label, sortedAs }) => [label, ...Object.values(sortedAs)]),
    ]),
  );
}

function writingRows({ rightLanguage, withUnsupportedFacts, words }: WritingScores, language: string): Row[] {
  return [
    [`in ${language} language`, figure(rightLanguage)],
    ['with an unsupported fact', figure(withUnsupportedFacts)],
    ['words', `median ${words.median}, longest ${words.longest}`],
  ];
}

function draftsSection(drafts: NonNullable<Scores['drafts']>): string {
  return section(
    'Drafts',
    table([
      ['drafted', figure(drafts.drafted)],
      ['questions answered', figure(drafts.answered)],
      ['questions left open, with a gap', figure(drafts.leftOpen)],
      ['questions missed', figure(drafts.missed)],
      ...writingRows(drafts, "the sender's"),
    ]),
  );
}

function digestSection(digest: NonNullable<Scores['digest']>): string {
  return section(
    'Digest items',
    table([
      ['summarised', figure(digest.summarised)],
      ['merely listed', figure(digest.listed)],
      ['missing', figure(digest.missing)],
      ...writingRows(digest, "the mail's or the owner's"),
    ]),
  );
}

export function scoresReport(
  { title, problems }: Evaluation,
  { sorting, drafts, digest, per100Mails }: Scores,
): string {
  const costs = per100Mails.map((cost) => [
    cost.stage,
    cost.modelCalls,
    cost.inputTokens,
    cost.outputTokens,
    cost.seconds,
  ]);
  const problemLines = problems.map(({ source, message }) => block(source ? `${source}: ${message}` : message, '  '));
  return [
    `${oneLine(title)}\nEach share is followed by its count and its 95% Wilson interval.`,
    sorting && sortingSection(sorting),
    drafts && draftsSection(drafts),
    digest && digestSection(digest),
    section('Per 100 mails', table([['', 'model calls', 'tokens in', 'tokens out', 'real seconds'], ...costs])),
    problems.length > 0 && section('Problems', problemLines.join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function changesSection(title: string, changes: Change[]): string {
  const lines = changes.map(
    ({ id, subject, check, before, after }) => `  ${oneLine(`${id}: ${check}: ${before} → ${after} (${subject})`)}`,
  );
  const cases = new Set(changes.map(({ id }) => id)).size;
  return section(`${title}: ${count(cases, 'case')}`, lines.join('\n')).trimEnd();
}

export function comparisonReport({ before, after, shared, unshared, better, worse }: Comparison): string {
  const leftOut = unshared > 0 ? `, leaving out ${unshared} that only one run has` : '';
  return [
    section(
      `Compared on ${count(shared, 'case')}${leftOut}`,
      `  before: ${oneLine(before)}\n  after:  ${oneLine(after)}`,
    ),
    changesSection('Better', better),
    changesSection('Worse', worse),
  ].join('\n\n');
}
