import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { MailroomError } from '../../core/errors';
import { settingsFrom } from '../../core/settings/setting';
import { findEndpoint } from '../../models/endpoint';
import { type Evaluation, readEvaluation, STAGES, type Stage } from '../eval/checks';
import { type EvalPlan, evaluate } from '../eval/evaluate';
import { compare, comparisonReport, scoresOf, scoresReport } from '../eval/report';
import { type ScreenerScores, scoreScreener, screenerReport } from '../eval/screener';
import { type CaseSet, chooseCases, openSet, type Split } from '../eval/sets';
import { type MailOptions, takeMail, wholeNumber } from '../options';
import { count, note, printableJson, withProgress } from '../terminal';
import { checkSettingNames } from '../trial/checkup';
import { chooseModel } from '../trial/model';
import { packagePath } from '../trial/package-paths';

interface EvalOptions extends MailOptions {
  split: Split;
  only?: Stage | 'screener';
  json?: boolean;
  save?: string;
  compare?: string[];
}

const SCREENER_SET = 'examples/screener';

const HELP = `
Model keys are read as for "mailroom try". The sets and the checks are described in
${packagePath('examples/eval/README.md')}

Examples:
  mailroom eval --split dev --save before.json
  mailroom eval --split dev --set PRESET=founder --compare before.json
  mailroom eval "All mail.mbox" --only sorting --limit 200`;

/** A slow model may have worked for an hour by the time the file is written. */
function checkWritable(path: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  const refusal = new MailroomError(
    'rejected',
    `${path} cannot be written; give --save a file in a folder that exists.`,
  );
  if (existing?.isDirectory()) throw refusal;
  try {
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch {
    throw refusal;
  }
}

function planFor(set: CaseSet, path: string | undefined, options: EvalOptions): EvalPlan {
  const [owner, ...aliases] = options.owner?.length ? options.owner : set.owners;
  if (!owner) throw new MailroomError('rejected', 'The mail does not show whose it is; give --owner.');
  if (path && !options.owner)
    note(`Taking the owner to be ${[owner, ...aliases].join(', ')}; if that is wrong, give --owner.`);
  for (const { subject, message } of checkSettingNames({ settings: options.set ?? {}, folder: options.folder }))
    note(`warning: ${subject}: ${message}`);
  const model = chooseModel(options.set ?? {}, process.env);
  note(model.note);
  return { ...model, owners: [owner, ...aliases] as [string, ...string[]], folder: options.folder };
}

function runScreener(set: CaseSet, options: EvalOptions, plan: EvalPlan): ScreenerScores {
  const cases = chooseCases(set.cases, options.split, options.limit);
  const scores = withProgress((onProgress) => scoreScreener(cases, plan, onProgress));
  if (!scores.finished) {
    note(`error: The screener did not finish. ${scores.problems.at(-1)?.message}`);
    process.exitCode = 1;
  }
  return scores;
}

function run(path: string | undefined, options: EvalOptions): Evaluation & { screener?: ScreenerScores } {
  const set = openSet(path ?? packagePath('examples/eval'));
  const cases = chooseCases(set.cases, options.split, options.limit);
  const plan = planFor(set, path, options);
  const stages = STAGES.filter((stage) => (options.only ?? stage) === stage);
  const evaluation = withProgress((onProgress) => evaluate(cases, stages, plan, onProgress));
  const name = path ? basename(resolve(path)) : 'the built-in set (model-labelled)';
  const title = `${count(cases.length, 'case')} from ${name}, split ${options.split}, with ${modelName(plan.settings)}`;
  const screener = path || options.only ? undefined : runScreener(openSet(packagePath(SCREENER_SET)), options, plan);
  return { title, ...evaluation, screener, problems: [...set.problems, ...evaluation.problems] };
}

function modelName(settings: Record<string, string>): string {
  return findEndpoint(settingsFrom(settings))?.model ?? 'no model (MODEL_PROVIDER=none)';
}

function evalScreener(path: string | undefined, options: EvalOptions): void {
  if (options.save || options.compare)
    throw new MailroomError('rejected', '--only screener has no run to save or compare; use --json.');
  const set = openSet(path ?? packagePath(SCREENER_SET));
  const screener = runScreener(set, options, planFor(set, path, options));
  console.log(options.json ? printableJson({ screener }) : screenerReport(screener));
}

function evalMail(path: string | undefined, options: EvalOptions): void {
  if ((options.compare?.length ?? 0) > 2)
    throw new MailroomError('rejected', '--compare takes one or two saved runs; put the set before it.');
  const [before, after] = (options.compare ?? []).map(readEvaluation);
  if (before && after) {
    const comparison = compare(before, after);
    console.log(options.json ? printableJson({ comparison }) : comparisonReport(comparison));
    return;
  }
  if (options.save) checkWritable(options.save);
  const evaluation = run(path, options);
  const scores = scoresOf(evaluation);
  const { cases, digests, ...summary } = evaluation;
  if (options.save) writeFileSync(options.save, `${printableJson({ ...summary, scores, cases, digests })}\n`);
  if (!options.json) console.log(scoresReport(evaluation, scores));
  if (!options.json && evaluation.screener) console.log(`\n${screenerReport(evaluation.screener)}`);
  const comparison = before && compare(before, evaluation);
  if (options.json) console.log(printableJson({ ...summary, scores, comparison }));
  else if (comparison) console.log(`\n${comparisonReport(comparison)}`);
  if (evaluation.finished) return;
  note(`error: Some work was not done, and counts as missed. ${evaluation.problems.at(-1)?.message}`);
  process.exitCode = 1;
}

export function evalCommand(): Command {
  const command = new Command('eval')
    .description('score sorting, drafts and the digest on labelled mail, and compare two runs')
    .argument('[set]', 'a labelled Takeout, a folder of .eml with a CSV, or cases in YAML (default: the built-in set)')
    .addOption(new Option('--split <half>', 'which half to score').choices(['dev', 'test', 'all']).default('all'))
    .option('--limit <n>', 'take only N cases, spread evenly over the labels', wholeNumber(1, 10_000_000))
    .addOption(new Option('--only <stage>', 'score one agent').choices([...STAGES, 'screener']))
    .option('--folder <dir>', 'a local folder to use as the Mailroom folder')
    .option('--json', 'print only the scores, as JSON')
    .option('--save <file>', "keep each case's outcome, with the drafts and digests, as JSON")
    .option('--compare <file...>', 'list what got better or worse since a saved run; with two files, nothing is run')
    .addHelpText('after', HELP)
    .action((path: string | undefined, options: EvalOptions) =>
      (options.only === 'screener' ? evalScreener : evalMail)(path, options),
    );
  const shared = takeMail(new Command()).options.filter(({ long }) => long === '--owner' || long === '--set');
  for (const option of shared) command.addOption(option);
  return command;
}
