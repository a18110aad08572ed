import { MailroomError } from '../../core/errors';
import { block, count, oneLine, paint } from '../terminal';
import { type CaseOutcome, COVERAGES, type Cost, type Evaluation, TREATMENTS, type Writing } from './checks';
import { LABELS, type Label } from './sets';

/** So many out of so many, with the 95% interval of the true proportion. */
export interface Share {
  count: number;
  of: number;
  low: number;
  high: number;
}

const Z = 1.959964;

/** Wilson's interval, which stays sound for small samples and near 0% or 100%. */
export function share(count: number, of: number): Share {
  if (of === 0) return { count, of, low: 0, high: 1 };
  const centre = count + Z ** 2 / 2;
  const margin = Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4);
  const bound = (value: number): number => Math.round((value / (of + Z ** 2)) * 10_000) / 10_000 || 0;
  return { count, of, low: bound(centre - margin), high: bound(centre + margin) };
}

function shareOf<T>(items: T[], counts: (item: T) => boolean): Share {
  return share(items.filter(counts).length, items.length);
}

/** A category of the owner's own, or no label at all. */
const OTHER = 'other';

export interface SortingScores {
  missedReplies: Share;
  correct: Share;
  fallbacks: Share;
  /** Of the cases that say what is right, if any do. */
  due?: { found: Share; invented: Share };
  importance?: { correct: Share; highFound: Share; highRight: Share };
  labels: { label: Label; precision: Share; recall: Share; sortedAs: Record<string, number> }[];
}

export interface WritingScores {
  /** Of the texts whose language can be told. */
  rightLanguage: Share;
  withUnsupportedFacts: Share;
  words: { median: number; longest: number };
}

export interface Scores {
  sorting: SortingScores | undefined;
  drafts: (WritingScores & Record<'drafted' | 'answered' | 'leftOpen' | 'missed', Share>) | undefined;
  digest: (WritingScores & Record<'summarised' | 'listed' | 'missing', Share>) | undefined;
  per100Mails: Omit<Cost, 'mails'>[];
}

function scoreFacts(cases: CaseOutcome[]): Pick<SortingScores, 'due' | 'importance'> {
  const days = cases.flatMap(({ sorting }) => sorting?.due ?? []);
  const levels = cases.flatMap(({ sorting }) => sorting?.importance ?? []);
  const isRight = ({ wanted, given }: (typeof days)[number]): boolean => wanted === given;
  const due = {
    found: shareOf(
      days.filter(({ wanted }) => wanted),
      isRight,
    ),
    invented: shareOf(
      days.filter(({ wanted }) => !wanted),
      (each) => !isRight(each),
    ),
  };
  const importance = {
    correct: shareOf(levels, isRight),
    highFound: shareOf(
      levels.filter(({ wanted }) => wanted === 'high'),
      isRight,
    ),
    highRight: shareOf(
      levels.filter(({ given }) => given === 'high'),
      isRight,
    ),
  };
  return { due: days.length > 0 ? due : undefined, importance: levels.length > 0 ? importance : undefined };
}

function scoreSorting(cases: CaseOutcome[]): SortingScores | undefined {
  const sorted = cases.flatMap(({ label: truth, sorting }) =>
    sorting
      ? [{ truth, given: LABELS.find((each) => each === sorting.label) ?? OTHER, fallback: sorting.fallback }]
      : [],
  );
  if (sorted.length === 0) return undefined;
  const truly = (label: Label): typeof sorted => sorted.filter(({ truth }) => truth === label);
  const isRight = ({ truth, given }: (typeof sorted)[number]): boolean => truth === given;
  return {
    missedReplies: shareOf(truly('reply_needed'), (each) => !isRight(each)),
    correct: shareOf(sorted, isRight),
    fallbacks: shareOf(sorted, ({ fallback }) => fallback),
    ...scoreFacts(cases),
    labels: LABELS.map((label) => ({
      label,
      precision: shareOf(
        sorted.filter(({ given }) => given === label),
        isRight,
      ),
      recall: shareOf(truly(label), isRight),
      sortedAs: Object.fromEntries(
        [...LABELS, OTHER].map((column) => [column, truly(label).filter(({ given }) => given === column).length]),
      ),
    })),
  };
}

function scoreWriting(writings: Writing[]): WritingScores {
  const written = writings.filter(({ text }) => text !== '');
  const lengths = written.map(({ words }) => words).sort((a, b) => a - b);
  const middle = (round: (place: number) => number): number => lengths[round((lengths.length - 1) / 2)] ?? 0;
  const told = written.filter(({ rightLanguage }) => rightLanguage !== null);
  return {
    rightLanguage: shareOf(told, ({ rightLanguage }) => rightLanguage === true),
    withUnsupportedFacts: shareOf(written, ({ unsupportedFacts }) => unsupportedFacts.length > 0),
    words: { median: (middle(Math.floor) + middle(Math.ceil)) / 2, longest: lengths.at(-1) ?? 0 },
  };
}

function scoreDrafts(cases: CaseOutcome[]): Scores['drafts'] {
  const drafts = cases.flatMap(({ draft }) => draft ?? []);
  if (drafts.length === 0) return undefined;
  const questions = drafts.flatMap((draft) => draft.questions);
  return {
    drafted: shareOf(drafts, ({ text }) => text !== ''),
    answered: shareOf(questions, (each) => each === 'answered'),
    leftOpen: shareOf(questions, (each) => each === 'left open'),
    missed: shareOf(questions, (each) => each === 'missed'),
    ...scoreWriting(drafts),
  };
}

function scoreDigest(cases: CaseOutcome[]): Scores['digest'] {
  const items = cases.flatMap(({ digest }) => digest ?? []);
  if (items.length === 0) return undefined;
  return {
    summarised: shareOf(items, ({ coverage }) => coverage === 'summarised'),
    listed: shareOf(items, ({ coverage }) => coverage === 'listed'),
    missing: shareOf(items, ({ coverage }) => coverage === 'missing'),
    ...scoreWriting(items),
  };
}

function per100({ stage, mails, modelCalls, inputTokens, outputTokens, seconds }: Cost): Omit<Cost, 'mails'> {
  const scaled = (total: number): number => Math.round((total * 100) / mails);
  return {
    stage,
    modelCalls: scaled(modelCalls),
    inputTokens: scaled(inputTokens),
    outputTokens: scaled(outputTokens),
    seconds: scaled(seconds * 10) / 10,
  };
}

export function scoresOf({ cases, costs }: Pick<Evaluation, 'cases' | 'costs'>): Scores {
  return {
    sorting: scoreSorting(cases),
    drafts: scoreDrafts(cases),
    digest: scoreDigest(cases),
    per100Mails: costs.map(per100),
  };
}

export interface Change {
  id: string;
  subject: string;
  check: string;
  before: string;
  after: string;
}

export interface Comparison {
  before: string;
  after: string;
  /** Cases that are in both runs, and in only one. */
  shared: number;
  unshared: number;
  better: Change[];
  worse: Change[];
}

/** What one check found. A higher rank is better. */
type Mark = [check: string, finding: string, rank: number];

function writingMarks(part: string, { text, rightLanguage, unsupportedFacts }: Writing): Mark[] {
  if (text === '') return [];
  const facts: Mark = [`${part}, unsupported facts`, unsupportedFacts.join(', ') || 'none', -unsupportedFacts.length];
  if (rightLanguage === null) return [facts];
  return [facts, [`${part}, language`, rightLanguage ? 'right' : 'wrong', Number(rightLanguage)]];
}

function marksOf({ label, sorting, draft, digest }: CaseOutcome): Mark[] {
  const marks: Mark[] = [];
  if (sorting) marks.push(['label', sorting.label ?? 'none', Number(sorting.label === label)]);
  for (const check of ['due', 'importance'] as const) {
    const fact = sorting?.[check];
    if (fact) marks.push([check, fact.given ?? 'none', Number(fact.given === fact.wanted)]);
  }
  if (draft) {
    marks.push(['draft', draft.text ? 'written' : 'none', Number(draft.text !== '')], ...writingMarks('draft', draft));
    for (const [index, treatment] of draft.questions.entries())
      marks.push([`question ${index + 1}`, treatment, TREATMENTS.indexOf(treatment)]);
  }
  if (digest)
    marks.push(['digest', digest.coverage, COVERAGES.indexOf(digest.coverage)], ...writingMarks('digest', digest));
  return marks;
}

/** Only checks that both runs made, on cases that both had with the same true label, are compared. */
export function compare(before: Evaluation, after: Evaluation): Comparison {
  const keyOf = ({ id, label, subject }: CaseOutcome): string => JSON.stringify([id, label, subject]);
  const earlier = new Map(before.cases.map((each) => [keyOf(each), marksOf(each)]));
  const shared = after.cases.filter((each) => earlier.has(keyOf(each)));
  const better: Change[] = [];
  const worse: Change[] = [];
  let compared = 0;
  for (const outcome of shared) {
    for (const [check, finding, rank] of marksOf(outcome)) {
      const old = earlier.get(keyOf(outcome))?.find(([name]) => name === check);
      if (!old) continue;
      compared++;
      const change = { id: outcome.id, subject: outcome.subject, check, before: old[1], after: finding };
      if (rank !== old[2]) (rank > old[2] ? better : worse).push(change);
    }
  }
  if (compared === 0)
    throw new MailroomError('rejected', 'The two runs have nothing in common; use the same set, --split and --only.');
  const unshared = before.cases.length + after.cases.length - 2 * shared.length;
  return { before: before.title, after: after.title, shared: shared.length, unshared, better, worse };
}

type Row = (string | number)[];

const percent = (proportion: number): string => `${Math.round(proportion * 100)}%`;

export function figure({ count, of, low, high }: Share): string {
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

function factRows({ due, importance }: SortingScores): Row[] {
  const shares: [string, Share | undefined][] = [
    ['right due date, where there is one', due?.found],
    ['a due date, where there is none', due?.invented],
    ['right importance', importance?.correct],
    ['high importance: recall', importance?.highFound],
    ['high importance: precision', importance?.highRight],
  ];
  return shares.flatMap(([name, each]) => (each ? [[name, figure(each)]] : []));
}

function sortingSection(scores: SortingScores): string {
  const { missedReplies, correct, fallbacks, labels } = scores;
  return section(
    'Sorting',
    table([
      ['reply_needed missed', figure(missedReplies)],
      ['right label', figure(correct)],
      ['fallback label, for want of an answer', figure(fallbacks)],
      ...factRows(scores),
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
