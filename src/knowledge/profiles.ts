// Reads the front matter of one agents/<id>/agent.md, which adjusts a built-in agent or defines a folder agent.

import { foldLabelName, labelNameProblem } from '../core/labels';
import { unique } from '../core/lists';
import { type AgentProfile, FOLDER_PERMISSIONS } from '../core/ports/knowledge';
import { parseClock, type Schedule, WEEKDAYS } from '../core/time';
import { readColumns, readPath } from './columns';
import { type Fields, field, fieldKey, listField, type Page, textField } from './front-matter';

const COMMON_KEYS = ['name', 'model', 'alias'];
const FOLDER_AGENT_KEYS = ['label', 'when', 'labels', 'may', 'schedule', 'columns', 'path'];

export interface ParsedProfile {
  profile: AgentProfile;
  /** With any of these, the agent does not run. */
  problems: string[];
  warnings: string[];
}

function unknownKeys(fields: Fields, known: string[]): string[] {
  return [...fields.keys()]
    .filter((key) => ![...known, 'aliases'].includes(fieldKey(key)))
    .map((key) => `"${key}" is ignored; the keys for this agent are ${known.join(', ')}.`);
}

function baseProfile(id: string, fields: Fields): AgentProfile {
  return { id, name: textField(fields, 'name'), model: textField(fields, 'model'), labels: [], may: [] };
}

export function builtInProfile(id: string, fields: Fields): ParsedProfile {
  return { profile: baseProfile(id, fields), problems: [], warnings: unknownKeys(fields, COMMON_KEYS) };
}

function permissionWords(fields: Fields, hasLabel: boolean): string[] {
  if (!textField(fields, 'may')) return hasLabel && !Array.isArray(field(fields, 'may')) ? ['label'] : [];
  return listField(fields, 'may')
    .flatMap((item) => item.toLowerCase().split(/[\s.&+/|]+/))
    .filter((word) => word !== '' && word !== 'and');
}

const tidyLabel = (name: string): string => name.replace(/\s*\/\s*/g, '/');

/** "Paid" and "invoices/Paid" both mean "Invoices/Paid". */
function subLabel(label: string, name: string): string {
  const parent = `${label}/`;
  return parent + (name.toLowerCase().startsWith(parent.toLowerCase()) ? name.slice(parent.length) : name);
}

/** `taken` gives, by `foldLabelName`, who already has a label. */
function labelProblems(names: string[], taken: Map<string, string>): string[] {
  const keys = names.map(foldLabelName);
  return names.flatMap((name, index) => {
    const holder = keys.indexOf(foldLabelName(name)) < index ? 'this agent' : taken.get(foldLabelName(name));
    return labelNameProblem(name) ?? (holder ? `The label "${name}" is reserved by ${holder}; choose another.` : []);
  });
}

const NO_COLUMNS =
  'record needs columns; add the line "columns:", and under it a line such as "- Amount: the total" for each.';

const onlyIf = (condition: unknown, message: string): string[] => (condition ? [message] : []);

export function folderAgentProfile(
  id: string,
  fields: Fields,
  hasHeartbeat: boolean,
  taken: Map<string, string>,
  lines: Page['lines'] = new Map(),
): ParsedProfile {
  /** `item` counts the lines under the key from 1. */
  const at = (key: string, message: string, item = 0): string => {
    const line = lines.get(key)?.[item] ?? lines.get(key)?.[0];
    return line ? `Line ${line}: ${message}` : message;
  };
  const label = tidyLabel(textField(fields, 'label') ?? '') || undefined;
  const when = textField(fields, 'when');
  const labels = listField(fields, 'labels').map((name) => subLabel(label ?? '', tidyLabel(name)));
  const words = permissionWords(fields, label !== undefined);
  const may = FOLDER_PERMISSIONS.filter((permission) => words.includes(permission));
  const typedSchedule = textField(fields, 'schedule');
  const schedule = typedSchedule ? parseSchedule(typedSchedule) : undefined;
  const { columns, mistakes } = readColumns(field(fields, 'columns'));
  const { path, mistake } = readPath(textField(fields, 'path'), columns);

  const problems = [
    ...(label ? labelProblems([label, ...labels], taken) : []),
    ...onlyIf(when && !label, '"when" needs a label to put on that mail; add a line such as "label: Invoices".'),
    ...onlyIf(labels.length > 0 && !label, '"labels" lists sub-labels, which need a "label" to stand under; add one.'),
    ...onlyIf(
      !label && !when && !typedSchedule,
      'Nothing would wake this agent; start the file with "label:" or "schedule:" between two lines of ---.',
    ),
    ...words
      .filter((word) => !may.some((permission) => permission === word))
      .map((word) => at('may', `"may" has "${word}"; use any of ${FOLDER_PERMISSIONS.join(', ')}.`)),
    ...mistakes.map(({ item, message }) => at('columns', message, item)),
    ...onlyIf(may.includes('record') && field(fields, 'columns') === undefined, at('may', NO_COLUMNS)),
    ...onlyIf(mistake && mistakes.length === 0, at('path', mistake ?? '')),
    ...onlyIf(
      typedSchedule && !schedule,
      `"schedule" is "${typedSchedule}"; use a form such as "daily at 07:00", "Mon and Thu at 9am" or "monthly on the 1st at 9".`,
    ),
    ...onlyIf(typedSchedule && !hasHeartbeat, '"schedule" needs a heartbeat.md that says what to do then; add one.'),
  ];
  const warnings = [
    ...unknownKeys(fields, [...COMMON_KEYS, ...FOLDER_AGENT_KEYS]),
    ...onlyIf(
      hasHeartbeat && !typedSchedule,
      'heartbeat.md never runs; add a line such as "schedule: Friday at 16:00".',
    ),
    ...onlyIf(schedule && !may.includes('report'), 'The heartbeat cannot tell you anything; add report to "may".'),
    ...onlyIf(labels.length > 0 && !may.includes('label'), '"labels" has no effect; add label to "may".'),
    ...onlyIf(columns && !may.includes('record') && !path, at('columns', 'No row is written; add record to "may".')),
    ...onlyIf(path && !may.includes('file'), at('path', 'Nothing is filed; add file to "may".')),
  ];
  return {
    profile: { ...baseProfile(id, fields), label, when, labels, may, schedule, columns, path },
    problems,
    warnings,
  };
}

// The `schedule` field.

const DEFAULT_TIME = { hour: 7, minute: 0 };
const FILLER = /^(every|each|on|at|and|the|of|in|day|days|daily|everyday|morning|o'clock)$/;
const DAY_OF_MONTH = /\b(?:(\d{1,2})(?:st|nd|rd|th)|(?<!every )day (\d{1,2})(?![:.\d])|(first)|(last))\b/;
/** "every 2 days" and "on the 15" hold a number that would pass for a date or an hour. */
const INTERVAL_OR_BARE_DATE = /\b(every|each) \d+\w* (day|week|month)|\b(the|on) \d+\b/;
const TIME = /(?<![\d:.])\d{1,2}(?:[:.h]\d{2})? ?(?:am|pm|h)?(?![\w:])/;

function weekdayOf(word: string): number {
  const start = word.replace(/s$/, '');
  return start.length < 3 ? -1 : WEEKDAYS.findIndex((day) => day.toLowerCase().startsWith(start));
}

/** "friday", "mon-fri", "weekends". */
function daysOf(word: string): number[] | undefined {
  if (/^(week|work)days?$/.test(word)) return [1, 2, 3, 4, 5];
  if (/^weekends?$/.test(word)) return [0, 6];
  const [from = -1, to = from, extra] = word.split('-').map(weekdayOf);
  if (from < 0 || to < 0 || extra !== undefined) return undefined;
  return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, offset) => (from + offset) % 7);
}

function timeOf(typed: string): Schedule | undefined {
  const minutes = parseClock(typed);
  return minutes !== undefined && minutes < 24 * 60
    ? { hour: Math.floor(minutes / 60), minute: minutes % 60 }
    : undefined;
}

/** Undefined unless every word is understood: "every other Friday" must not pass for "every Friday". */
export function parseSchedule(typed: string): Schedule | undefined {
  const text = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/([ap])\.m\.?/g, '$1m')
    .replace(/\bnoon\b/, '12:00')
    .replace(/\bmidnight\b/, '0:00')
    .replace(/ *[–—-] *| (?:to|through) /g, '-');
  if (INTERVAL_OR_BARE_DATE.test(text)) return undefined;
  const monthDay = DAY_OF_MONTH.exec(text);
  const withoutDay = text.replace(DAY_OF_MONTH, ' ');
  const clock = TIME.exec(withoutDay);
  const time = clock ? timeOf(clock[0]) : DEFAULT_TIME;
  const words = withoutDay
    .replace(TIME, ' ')
    .split(/[\s,.&/+@]+/)
    .filter((word) => word !== '' && !FILLER.test(word));
  const isMonthly = monthDay !== null || words.some((word) => /^month(ly)?$/.test(word));
  const days = words.filter((word) => !/^(month|week)(ly)?$/.test(word)).map(daysOf);
  const weekdays = unique(days.flatMap((each) => each ?? [])).sort();
  if (!time || days.includes(undefined)) return undefined;

  if (weekdays.length > 0) return isMonthly ? undefined : { ...time, weekdays };
  if (words.some((word) => word.startsWith('week'))) return undefined;
  if (!isMonthly) return clock || /da(y|ily)|morning/.test(text) ? { ...time } : undefined;
  const dayOfMonth = monthDay?.[4] ? 31 : Number(monthDay?.[1] ?? monthDay?.[2] ?? 1);
  return dayOfMonth >= 1 && dayOfMonth <= 31 ? { ...time, dayOfMonth } : undefined;
}
