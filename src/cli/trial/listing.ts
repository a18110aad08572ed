// What `try --all` prints: every thread, draft, row and mail.
import type { Action } from '../../core/records';
import { formatDate } from '../../core/time';
import { clip } from '../../mail/text';
import type { Sandbox } from '../../testing/sandbox';
import { block, count, oneLine, paint, type Style } from '../terminal';
import { newestAttachments } from './attachments';
import { byLabel, byUrgency, type Item, subjectOf } from './grouping';
import { outsideSections } from './outside';
import type { TrialResult, TrialThread } from './result';
import { describeProblem, totals } from './summary';
import type { Trial } from './trial';

/** Such a link would lead to a thread that exists only in the simulation. */
const THREAD_LINK_LINE = /^ *https:\/\/mail\.google\.com\/\S*\n/gm;

const heading = (text: string, style: Style = 'bold'): string => `\n${paint(style, `── ${text} `.padEnd(60, '─'))}\n`;

const bar = (): string => paint('dim', '  │ ');

const describeDue = (day: string | null | undefined): string =>
  day ? `due ${formatDate(Date.parse(day), 'UTC')}` : '';

function threadLines(thread: TrialThread, group: string): string[] {
  const { messages, labels, reason, due, archived } = thread;
  const details = [
    messages.at(-1)?.from,
    ...labels.filter((label) => label !== group),
    describeDue(due),
    archived && 'archived',
  ].filter(Boolean);
  const title = `  ${paint('bold', subjectOf(thread))}  ${paint('dim', oneLine(details.join(' · ')))}`;
  return reason ? [title, block(oneLine(reason), '    ')] : [title];
}

function itemLine({ thread, what, due, hasDraft }: Item): string {
  const details = [thread.messages.at(-1)?.from, describeDue(due), hasDraft && 'draft ready'].filter(Boolean);
  return `  ${paint('bold', oneLine(what))}  ${paint('dim', oneLine(details.join(' · ')))}`;
}

const MOST_FILES = 10;
const MOST_LINES = 4;
const LONGEST_LINE = 110;

function attachmentLines(sandbox: Sandbox): string[] {
  const { files, older } = newestAttachments(sandbox, MOST_FILES);
  const shown = files.flatMap(({ name, subject, lines }) => {
    const start = lines.slice(0, MOST_LINES).map((line) => clip(line, LONGEST_LINE));
    return [
      `  ${paint('bold', oneLine(name))}  ${paint('dim', oneLine(subject))}`,
      block([...start, ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n'), '    '),
    ];
  });
  return older > 0 ? [...shown, `  And ${count(older, 'older file')}.`] : shown;
}

/** A draft ends with the quoted message, under a line that says who wrote it. */
function withoutOriginal(text: string): string {
  const lines = text.trimEnd().split('\n');
  const attribution = lines.findLastIndex((line) => !line.startsWith('>'));
  return attribution === lines.length - 1 ? text : lines.slice(0, attribution).join('\n');
}

function draftLines({ draft }: TrialThread): string[] {
  if (!draft) return [];
  const copies = draft.cc.length > 0 ? `, cc ${draft.cc.join(', ')}` : '';
  return [
    `  ${paint('bold', oneLine(draft.subject))}`,
    paint('dim', `  ${oneLine(`from ${draft.from} to ${draft.to.join(', ')}${copies}`)}`),
    `${block(withoutOriginal(draft.text), bar())}\n`,
  ];
}

function sentLines({ to, subject, text }: TrialResult['sent'][number]): string[] {
  return [
    `  ${paint('bold', oneLine(subject))}  ${paint('dim', oneLine(`to ${to.join(', ')}`))}`,
    `${block(text.replace(THREAD_LINK_LINE, ''), bar())}\n`,
  ];
}

export function listing(trial: Trial): string {
  const { result, actions, sandbox } = trial;
  const section = (title: string, lines: string[], style?: Style): string[] =>
    lines.length > 0 ? [heading(title, style), lines.join('\n').trimEnd()] : [];
  const subjects = new Map(result.threads.map(({ id, messages }) => [id, messages[0]?.subject]));
  const actionLine = ({ summary, threadId = '' }: Action): string =>
    block(
      oneLine([summary, summary.includes(subjects.get(threadId) ?? '') ? '' : `(${subjects.get(threadId)})`].join(' ')),
      '  ',
    );
  return [
    ...byUrgency(trial).flatMap(({ title, style, members }) => section(title, members.map(itemLine), style)),
    ...byLabel(trial).flatMap(({ title, style, members }) =>
      section(
        `${oneLine(title)} (${members.length})`,
        members.flatMap((thread) => threadLines(thread, title)),
        style,
      ),
    ),
    ...section('Found in attachments', attachmentLines(sandbox)),
    ...section('Drafts', result.threads.flatMap(draftLines)),
    ...outsideSections(result).flatMap(([title, lines]) => section(title, lines)),
    ...section('Digests and reports', result.sent.flatMap(sentLines)),
    ...section('Dry run: what would have been done', actions.filter(({ dryRun }) => dryRun).map(actionLine)),
    ...section(
      'Problems',
      result.problems.map((problem) => block(describeProblem(problem), '  ')),
      'red',
    ),
    ...section(
      'In all',
      totals(trial).map(([, text]) => block(text, '  ')),
    ),
  ].join('\n');
}
