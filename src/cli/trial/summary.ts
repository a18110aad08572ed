// What `try` prints unless it is asked for more. It fits one screen, whatever the size of the mailbox.
import type { Problem } from '../mail-files/open-mail';
import { block, count, lineWidth, oneLine, paint, type Style, toWidth } from '../terminal';
import { newestAttachments } from './attachments';
import { byLabel, byUrgency, type Group, type Item } from './grouping';
import type { Trial } from './trial';

const MOST_ITEMS = 8;
const MOST_FILES = 5;
const MOST_PROBLEMS = 3;

const TITLE_WIDTH = 13;
const DAY_WIDTH = 'Wed 16 Sept'.length;
const FILE_NAME_WIDTH = 20;
const DRAFT_READY = 'draft ready';

/** The title stands in the margin, beside the first line. */
function titled(title: string, lines: string[], style: Style = 'bold'): string[] {
  return lines.map((line, at) => `${paint(style, (at === 0 ? title : '').padEnd(TITLE_WIDTH))}${line}`.trimEnd());
}

function folded(text: string): string[] {
  const lines = block(text, ' '.repeat(TITLE_WIDTH)).split('\n');
  return lines.map((line) => line.slice(TITLE_WIDTH));
}

const andMore = (hidden: number): string[] =>
  hidden > 0 ? [paint('dim', `and ${hidden.toLocaleString('en')} more`)] : [];

function shortDay(day: string): string {
  const options = { timeZone: 'UTC', weekday: 'short', day: 'numeric', month: 'short' } as const;
  return new Date(day).toLocaleDateString('en-GB', options).replace(',', '');
}

function itemLine({ thread, what, due, hasDraft }: Item, { sandbox }: Trial): string {
  const { from } = sandbox.mail.thread(thread.id).messages.findLast(({ source }) => source) ?? {};
  const room = lineWidth() - TITLE_WIDTH - DAY_WIDTH - DRAFT_READY.length - 4;
  const subjectWidth = Math.ceil(room * 0.7);
  return [
    toWidth(due ? shortDay(due) : '', DAY_WIDTH),
    toWidth(what, subjectWidth),
    paint('dim', toWidth(from?.name || from?.address || '', room - subjectWidth)),
    paint('green', hasDraft ? DRAFT_READY : ''),
  ].join(' ');
}

/** The groups take lines in turn, so that a long list of overdue threads does not hide the others. */
function shareOfLines(groups: Group<Item>[]): number[] {
  const claims = groups.flatMap(({ members }, group) => members.map((_, turn) => ({ group, turn })));
  const granted = claims.sort((a, b) => a.turn - b.turn).slice(0, MOST_ITEMS);
  return groups.map((_, at) => granted.filter(({ group }) => group === at).length);
}

function whatMatters(trial: Trial): string[] {
  const groups = byUrgency(trial);
  if (groups.length === 0) return ['Nothing is overdue, due soon or important.'];
  const shares = shareOfLines(groups);
  return groups.flatMap(({ title, style, members }, at) => {
    const lines = members.slice(0, shares[at]).map((item) => itemLine(item, trial));
    return titled(title, [...lines, ...andMore(members.length - lines.length)], style);
  });
}

function attachments({ sandbox }: Trial): string[] {
  const { files, older } = newestAttachments(sandbox, MOST_FILES);
  const room = lineWidth() - TITLE_WIDTH - FILE_NAME_WIDTH - 2;
  const shown = files.map(
    ({ name, lines }) => `${toWidth(name, FILE_NAME_WIDTH)} ${paint('dim', toWidth(lines.join(' · '), room))}`,
  );
  return titled('Attachments', [...shown, ...andMore(older)]);
}

export const describeProblem = ({ source, message }: Problem): string => (source ? `${source}: ${message}` : message);

function problems({ result }: Trial): string[] {
  const shown = result.problems.slice(0, MOST_PROBLEMS).flatMap((problem) => folded(describeProblem(problem)));
  return titled('Problems', [...shown, ...andMore(result.problems.length - MOST_PROBLEMS)], 'red');
}

function whatWasDone({ result, actions }: Trial): string {
  const { threads, sent, rows, files, notices, tasks } = result;
  const counts: [number: number, noun: string, verb: string][] = [
    [threads.filter(({ draft }) => draft).length, 'draft', 'written'],
    [threads.filter(({ archived }) => archived).length, 'thread', 'archived'],
    [rows.length, 'row', 'recorded'],
    [files.length, 'file', 'saved'],
    [tasks.length, 'task', 'added'],
    [notices.length, 'notice', 'posted'],
    [sent.length, 'mail', 'sent inside the simulation'],
    [actions.filter(({ dryRun }) => dryRun).length, 'action', 'held back by the dry run'],
  ];
  const done = counts.flatMap(([number, noun, verb]) => (number > 0 ? [`${count(number, noun)} ${verb}`] : []));
  return `${done.join(', ') || 'No draft was written'}.`;
}

export function totals(trial: Trial): [title: string, text: string][] {
  const { threads, usage } = trial.result;
  const messages = threads.reduce((sum, thread) => sum + thread.messages.length, 0);
  const labels = byLabel(trial).map(({ title, members }) => `${members.length.toLocaleString('en')} ${oneLine(title)}`);
  const tokens = `${count(usage.inputTokens, 'token')} in and ${usage.outputTokens.toLocaleString('en')} out`;
  const spent = [
    count(usage.executions, 'execution'),
    count(usage.gmailUnits, 'Gmail quota unit'),
    count(usage.modelCalls, 'model call'),
    ...(usage.modelCalls > 0 ? [tokens] : []),
  ];
  return [
    [
      'Sorted',
      `${count(messages, 'message')} in ${count(threads.length, 'thread')}: ${labels.join(', ') || 'none to sort'}.`,
    ],
    ['Done', whatWasDone(trial)],
    ['Used', `${spent.join(', ')}.`],
  ];
}

export function summary(trial: Trial): string {
  const counts = totals(trial).flatMap(([title, text]) => titled(title, folded(text)));
  return [whatMatters(trial), [...counts, ...attachments(trial)], problems(trial)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
