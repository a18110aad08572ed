// The parts of the manual that come from the code. Each stands between `<!-- generated: NAME -->` and `<!-- end -->`.
import { execFileSync } from 'node:child_process';
import type { Scores, Share } from '../../src/cli/eval/report';
import type { ScreenerScores } from '../../src/cli/eval/screener';
import { CLEAN_ENV } from './follow';
import { readPage } from './pages';
import { settingsByGroup, sharedSettings } from './settings';

export const PAGES_WITH_TABLES = ['README.md', 'docs/cli.md', 'docs/quality.md', 'docs/settings.md'];

const mailroom = (command: string): string =>
  execFileSync(process.execPath, ['dist/cli.js', ...command.split(' ')], {
    env: CLEAN_ENV,
    encoding: 'utf8',
    stdio: 'pipe',
  });

const table = (headings: string[], rows: string[][]): string =>
  [headings, ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .toSpliced(1, 0, `|${'---|'.repeat(headings.length)}`)
    .join('\n');

function commandRow(name: string): string[] {
  const help = mailroom(`${name} --help`);
  const [usage = '', description = ''] = help.split('\n\n');
  const options = help.match(/(?<=^ {2})--[\w-]+( <[^>]+>)?/gm) ?? [];
  return [
    `\`${usage.replace('Usage: mailroom ', '').replace(' [options]', '')}\``,
    description.replaceAll('\n', ' '),
    options.map((option) => `\`${option}\``).join(', '),
  ];
}

function commands(): string {
  const names = mailroom('--help').match(/(?<=^ {2})(?!help )[a-z][a-z-]*/gm) ?? [];
  return table(['Command', 'Use it to', 'Options'], names.map(commandRow));
}

interface Evaluation {
  scores: { [Stage in keyof Scores]: NonNullable<Scores[Stage]> };
  screener: ScreenerScores;
}

let builtInSet: Evaluation | undefined;

function scoreBuiltInSet(): Evaluation {
  builtInSet ??= JSON.parse(mailroom('eval --split test --json')) as Evaluation;
  return builtInSet;
}

const outOf = ({ count, of }: Share): string => `${count} of ${of}`;
const percent = (fraction: number): number => Math.round(fraction * 100);

function accuracy(): string {
  const { correct, missedReplies, labels } = scoreBuiltInSet().scores.sorting;
  const todo = labels.find(({ label }) => label === 'todo')?.recall;
  if (!todo) throw new Error('The built-in set has no `todo` mail to score.');
  return `Without a model, Mailroom gives the right label to ${outOf(correct)} model-labelled test mails. It misses ${outOf(missedReplies)} that need a reply, and ${todo.of - todo.count} of ${todo.of} that are a \`todo\`.`;
}

/** The benchmark is slow, so its figures come from the page that it wrote. */
function dailyCost(): string {
  const page = readPage('docs/performance.md');
  const minutes = /^\| A day of 150 mails \|.* (\S+) min \|$/m.exec(page)?.[1];
  const price = /\*\*(\$\S+) a day\*\*/.exec(page)?.[1];
  const interval = /The trigger fires (every [\w ]+)\./.exec(page)?.[1];
  if (!minutes || !price || !interval)
    throw new Error('docs/performance.md no longer gives the time, price and trigger of a day of mail.');
  return `With a run ${interval}, a day of 150 mails takes an estimated ${minutes} of a free account's 90 trigger minutes, and ${price} with the default Gemini model.`;
}

function scores(): string {
  const { scores, screener } = scoreBuiltInSet();
  const { sorting, drafts, digest } = scores;
  const matters = JSON.parse(mailroom('eval examples/eval-matters --split test --only sorting --json')) as Evaluation;
  const { due, importance } = matters.scores.sorting;
  if (!due || !importance) throw new Error('examples/eval-matters has no due dates or importance to score.');
  const shares: [string, Share][] = [
    ['Right label', sorting.correct],
    ...sorting.labels.flatMap(({ label, precision, recall }): [string, Share][] => [
      [`\`${label}\` found`, recall],
      [`\`${label}\` right when given`, precision],
    ]),
    ['Right due date', due.found],
    ['Due date invented', due.invented],
    ['Right importance', importance.correct],
    ['Questions that the outline has a gap for', drafts.leftOpen],
    ['Drafts with an unsupported fact', drafts.withUnsupportedFacts],
    ['Digest items with an unsupported fact', digest.withUnsupportedFacts],
    ['Cold pitches screened', screener.pitchesScreened],
    ['Wanted look-alikes screened', screener.wantedScreened],
  ];
  return table(
    ['Measure', 'Result', '95% interval'],
    shares.map(([name, share]) => [name, outOf(share), `${percent(share.low)}–${percent(share.high)}%`]),
  );
}

const GENERATORS: Record<string, () => string> = {
  commands,
  headline: () => `${accuracy()}\n${dailyCost()}`,
  scores,
  'shared-settings': sharedSettings,
  settings: settingsByGroup,
};

/** The page, with each of its generated parts made afresh. Run it in the checkout, after a build. */
export function withCurrentTables(page: string): string {
  return page.replace(/<!-- generated: (\S+) -->.*?<!-- end -->/gs, (_, name: string) => {
    const generate = GENERATORS[name];
    if (!generate) throw new Error(`Nothing generates "${name}"; use one of ${Object.keys(GENERATORS).join(', ')}.`);
    return `<!-- generated: ${name} -->\n\n${generate()}\n\n<!-- end -->`;
  });
}
