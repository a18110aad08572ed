import * as v from 'valibot';
import type { AgentContext } from '../../core/agent';
import { type Effect, skip } from '../../core/effects';
import { without } from '../../core/lists';
import { DAY } from '../../core/local-time';
import type { AgentProfile } from '../../core/ports/knowledge';
import { labelledBy, type Thread } from '../../core/thread';
import type { Message } from '../../mail/message';
import { speakerOf } from '../../mail/turns';
import { reportMail } from './report';

/** Sorting an old backlog must not bring a flood of drafts and reports. */
const MAX_AGE_DAYS = 7;
const TOO_OLD = `The mail is more than ${MAX_AGE_DAYS} days old, so it gets no draft and no report.`;
const CATEGORIES_TO_ADD = ['reply_needed', 'todo', 'review', 'summarize'];

interface Decision {
  reason: string;
  labels?: string[];
  archive?: boolean;
  body?: string;
  askedToReportNow?: boolean;
  report?: string;
}

/** The model is offered only what the agent may do. The executor checks again. */
export function decisionSchema(
  { labels, schedule }: AgentProfile,
  { may }: AgentContext,
): v.GenericSchema<unknown, Decision> {
  return v.object({
    reason: v.string(),
    ...(may.includes('label') && { labels: v.array(v.picklist([...labels, ...CATEGORIES_TO_ADD])) }),
    ...(may.includes('archive') && { archive: v.boolean() }),
    ...(may.includes('draft') && { body: v.string() }),
    // A model likes to fill every field, and an agent with a schedule has its own time to report.
    ...(may.includes('report') && schedule && { askedToReportNow: v.boolean() }),
    ...(may.includes('report') && { report: v.string() }),
  }) as v.GenericSchema<unknown, Decision>;
}

export function carryOut(
  profile: AgentProfile,
  thread: Thread,
  message: Message,
  decision: Decision,
  context: AgentContext,
): Effect[] {
  const { reason, labels = [], archive, body = '', askedToReportNow = true, report = '' } = decision;
  const threadId = thread.id;
  const owner = context.mail.owner();
  const byOwner = labelledBy(thread, profile.label ?? '') === 'owner';
  const isRecent = byOwner || context.memory.ageWhenSeen(message) <= MAX_AGE_DAYS * DAY;
  const effects: Effect[] = [];

  const category = labels.filter((label) => CATEGORIES_TO_ADD.includes(label)).slice(0, 1);
  const add = [...labels.filter((label) => profile.labels.includes(label)), ...category];
  const remove = category.length > 0 ? without(CATEGORIES_TO_ADD, category) : [];
  if (add.length > 0) effects.push({ kind: 'label', threadId, add, remove, reason });
  if (archive && message.labels.includes('INBOX')) effects.push({ kind: 'archive', threadId, reason });

  const mayDraft = speakerOf(message, owner) === 'other' && (byOwner || thread.draft?.answers !== message.id);
  if (isRecent && mayDraft && body.trim())
    effects.push({
      kind: 'draft',
      threadId,
      original: { ...message, isReplyWanted: byOwner },
      body: body.trim(),
      reason,
    });

  if (isRecent && askedToReportNow && report.trim() && context.memory.note(threadId) !== message.id) {
    const mail = reportMail(
      profile.name ?? profile.id,
      { text: report, threads: [{ message, line: '' }] },
      owner.email,
    );
    effects.push({ ...mail, threadId, reason, afterwards: [{ kind: 'note', threadId, value: message.id }] });
  }
  if (!isRecent && (body + report).trim()) effects.push(...skip(thread, TOO_OLD));
  return effects.length > 0 ? effects : skip(thread, reason);
}
