// What the model may decide about a thread, and the effects of its decision.

import * as v from 'valibot';
import {
  type AgentContext,
  type AgentProfile,
  clip,
  DAY,
  type Effect,
  isNews,
  labelledBy,
  type Message,
  skip,
  type Thread,
  unlinked,
  withDates,
  without,
} from '../../sdk';
import type { Field } from './prompt';
import { nameOf, reportMail } from './reports';
import type { TypedRow } from './rows';
import { factsIn, toDate, toSource } from './values';

/** The more urgent first. */
const OWED = ['reply_needed', 'todo'];
export const CATEGORIES_TO_ADD = [...OWED, 'review', 'summarize'];

/** Sorting an old backlog must not bring a flood of reports and tasks. */
const MAX_AGE_DAYS = 7;
const TOO_OLD = `The mail is more than ${MAX_AGE_DAYS} days old, so it gets no report and no task.`;

/** The owner put the agent's label on by hand, and so wants it to act. */
export const isOwnersWish = ({ label = '' }: AgentProfile, thread: Thread): boolean =>
  labelledBy(thread, label) === 'owner';

export interface Decision {
  reason: string;
  rows?: TypedRow[];
  labels?: string[];
  archive?: boolean;
  star?: boolean;
  read?: boolean;
  notice?: string;
  task?: string;
  due?: string;
  askedToReportNow?: boolean;
  report?: string;
}

/** The model is offered only what the agent may do. The executor checks again. */
export function fieldsFor({ columns, path = [], schedule }: AgentProfile, { may }: AgentContext): Field[] {
  const namesColumn = path.flat().some((piece) => typeof piece !== 'string' && 'column' in piece);
  const offered: Record<Field, unknown> = {
    rows: columns && (may.includes('record') || (may.includes('file') && namesColumn)),
    labels: may.includes('label'),
    archive: may.includes('archive'),
    star: may.includes('star'),
    read: may.includes('read'),
    notice: may.includes('notify'),
    task: may.includes('task'),
    due: may.includes('task'),
    // A model likes to fill every field, and an agent with a schedule has its own time to report.
    askedToReportNow: may.includes('report') && schedule,
    report: may.includes('report'),
  };
  return (Object.keys(offered) as Field[]).filter((field) => offered[field]);
}

export function decisionSchema(
  { labels, columns = [] }: AgentProfile,
  fields: Field[],
): v.GenericSchema<unknown, Decision> {
  const schemas: Record<Field, v.GenericSchema> = {
    rows: v.array(v.object(Object.fromEntries(columns.map(({ name }) => [name, v.string()])))),
    labels: v.array(v.picklist([...labels, ...CATEGORIES_TO_ADD])),
    archive: v.boolean(),
    star: v.boolean(),
    read: v.boolean(),
    notice: v.string(),
    task: v.string(),
    due: v.string(),
    askedToReportNow: v.boolean(),
    report: v.string(),
  };
  const entries = Object.fromEntries(fields.map((field) => [field, schemas[field]]));
  return v.object({ reason: v.string(), ...entries }) as v.GenericSchema<unknown, Decision>;
}

/** The sorter puts a topic beside what is owed, so the topic's agent may raise that but never hide it. */
function hidesWhatIsOwed(category: string, thread: Thread, profile: AgentProfile): boolean {
  const moreUrgent = OWED.slice(0, CATEGORIES_TO_ADD.indexOf(category));
  return !isOwnersWish(profile, thread) && moreUrgent.some((each) => thread.labels.includes(each));
}

function inMailbox(profile: AgentProfile, thread: Thread, message: Message, decision: Decision): Effect[] {
  const { reason, labels = [], archive, star, read } = decision;
  const { threadId } = message;
  const category = labels
    .filter((label) => CATEGORIES_TO_ADD.includes(label) && !hidesWhatIsOwed(label, thread, profile))
    .slice(0, 1);
  const add = [...labels.filter((label) => profile.labels.includes(label)), ...category];
  const remove = category.length > 0 ? without(CATEGORIES_TO_ADD, category) : [];
  const effects: Effect[] = [];
  if (add.length > 0) effects.push({ kind: 'label', threadId, add, remove, reason });
  if (archive && message.labels.includes('INBOX')) effects.push({ kind: 'archive', threadId, reason });
  if (star) effects.push({ kind: 'star', threadId, reason });
  if (read) effects.push({ kind: 'read', threadId, reason });
  return effects;
}

/** A notice or a task is read away from its mail, so an amount or a date that the mail lacks is marked. */
function checked(text: string, message: Message, context: AgentContext): string {
  const { supports } = toSource(message, context.timeZone);
  const plain = unlinked(clip(text.trim(), 300), [message]);
  const invented = factsIn(plain).filter((fact) => !supports(fact));
  return withDates(
    invented.reduce((marked, fact) => marked.replace(fact.text, '$& (?)'), plain),
    message,
    context,
  );
}

function checkedDay(typed: string, message: Message, { timeZone }: AgentContext): string | undefined {
  const { cell, isSourced } = toDate(typed, toSource(message, timeZone)) ?? {};
  return isSourced && typeof cell === 'object' ? cell.date : undefined;
}

/** The note says how far the owner has been told of a message, since a failed draft or mail brings its thread back. */
function toOwner(
  profile: AgentProfile,
  thread: Thread,
  message: Message,
  decision: Decision,
  context: AgentContext,
): Effect[] {
  const { reason, notice = '', task = '', due = '', askedToReportNow = true, report = '' } = decision;
  const { memory, mail } = context;
  const threadId = thread.id;
  const name = nameOf(profile);
  const [noticed, reported] = [`noticed ${message.id}`, message.id];
  const note = memory.note<string>(threadId) ?? '';
  const effects: Effect[] = [];

  if (notice.trim() && isNews(message, context) && ![noticed, reported].includes(note)) {
    const text = `${name}: ${checked(notice, message, context)}`;
    effects.push({ kind: 'notify', threadId, text, reason }, { kind: 'note', threadId, value: noticed });
  }
  const wantsReport = askedToReportNow && report.trim() !== '';
  const isRecent = isOwnersWish(profile, thread) || memory.ageWhenSeen(message) <= MAX_AGE_DAYS * DAY;
  if (!isRecent) return wantsReport || task.trim() ? [...effects, ...skip(thread, TOO_OLD)] : effects;

  if (task.trim()) {
    const title = checked(task, message, context);
    effects.push({ kind: 'task', threadId, title, due: checkedDay(due, message, context), reason });
  }
  if (wantsReport && note !== reported) {
    const sent = reportMail(name, { text: report, items: [{ message, line: '' }] }, mail.owner().email);
    effects.push({ ...sent, threadId, reason, afterwards: [{ kind: 'note', threadId, value: reported }] });
  }
  return effects;
}

/** All but the rows, and the reason as the owner may be shown it. */
export function effectsOf(
  profile: AgentProfile,
  thread: Thread,
  message: Message,
  answer: Decision,
  context: AgentContext,
): { effects: Effect[]; reason: string } {
  const reason = withDates(unlinked(answer.reason, [message]), message, context);
  const decision = { ...answer, reason };
  return {
    reason,
    effects: [
      ...inMailbox(profile, thread, message, decision),
      ...toOwner(profile, thread, message, decision, context),
    ],
  };
}
