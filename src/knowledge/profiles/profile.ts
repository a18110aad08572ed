import { labelKey, labelNameProblem } from '../../core/label-names';
import type { AgentProfile, FolderPermission } from '../../core/ports/knowledge';
import { type Fields, field, fieldKey, listField, textField } from '../text/front-matter';
import { parseSchedule } from './typed-schedule';

const PERMISSIONS: FolderPermission[] = ['label', 'archive', 'draft', 'report'];
const TUNING_KEYS = ['name', 'model', 'alias'];
const DEFINING_KEYS = ['label', 'when', 'labels', 'may', 'schedule'];

export interface Reading {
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

function tuning(id: string, fields: Fields): AgentProfile {
  return { id, name: textField(fields, 'name'), model: textField(fields, 'model'), labels: [], may: [] };
}

export function tunedProfile(id: string, fields: Fields): Reading {
  return { profile: tuning(id, fields), problems: [], warnings: unknownKeys(fields, TUNING_KEYS) };
}

function permissionWords(fields: Fields, hasLabel: boolean): string[] {
  if (!textField(fields, 'may')) return hasLabel && !Array.isArray(field(fields, 'may')) ? ['label'] : [];
  return listField(fields, 'may')
    .flatMap((item) => item.toLowerCase().split(/[\s.&+/|]+/))
    .filter((word) => word !== '' && word !== 'and');
}

const tidyLabel = (name: string): string => name.replace(/\s*\/\s*/g, '/');

/** `taken` gives, by `labelKey`, who already has a label. */
function labelProblems(names: string[], taken: Map<string, string>): string[] {
  const keys = names.map(labelKey);
  return names.flatMap((name, index) => {
    const holder = keys.indexOf(labelKey(name)) < index ? 'this agent' : taken.get(labelKey(name));
    return labelNameProblem(name) ?? (holder ? `The label "${name}" is reserved by ${holder}; choose another.` : []);
  });
}

const onlyIf = (condition: unknown, message: string): string[] => (condition ? [message] : []);

export function definedProfile(id: string, fields: Fields, hasHeartbeat: boolean, taken: Map<string, string>): Reading {
  const label = tidyLabel(textField(fields, 'label') ?? '') || undefined;
  const when = textField(fields, 'when');
  const labels = listField(fields, 'labels')
    .map(tidyLabel)
    .map(
      (name) =>
        `${label}/${name.toLowerCase().startsWith(`${label?.toLowerCase()}/`) ? name.slice(`${label}/`.length) : name}`,
    );
  const words = permissionWords(fields, label !== undefined);
  const may = PERMISSIONS.filter((permission) => words.includes(permission));
  const typedSchedule = textField(fields, 'schedule');
  const schedule = typedSchedule ? parseSchedule(typedSchedule) : undefined;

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
      .map((word) => `"may" has "${word}"; use any of ${PERMISSIONS.join(', ')}.`),
    ...onlyIf(
      typedSchedule && !schedule,
      `"schedule" is "${typedSchedule}"; use a form such as "daily at 07:00", "Mon and Thu at 9am" or "monthly on the 1st at 9".`,
    ),
    ...onlyIf(typedSchedule && !hasHeartbeat, '"schedule" needs a heartbeat.md that says what to do then; add one.'),
  ];
  const warnings = [
    ...unknownKeys(fields, [...TUNING_KEYS, ...DEFINING_KEYS]),
    ...onlyIf(
      hasHeartbeat && !typedSchedule,
      'heartbeat.md never runs; add a line such as "schedule: Friday at 16:00".',
    ),
    ...onlyIf(schedule && !may.includes('report'), 'The heartbeat cannot tell you anything; add report to "may".'),
    ...onlyIf(labels.length > 0 && !may.includes('label'), '"labels" has no effect; add label to "may".'),
  ];
  return { profile: { ...tuning(id, fields), label, when, labels, may, schedule }, problems, warnings };
}
