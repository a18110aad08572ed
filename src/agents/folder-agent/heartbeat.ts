import * as v from 'valibot';
import type { AgentContext } from '../../core/agent';
import { newestOfEachThread } from '../../core/conversations';
import type { Effect } from '../../core/effects';
import { existing, quotaReached, unwrap } from '../../core/errors';
import { DAY } from '../../core/local-time';
import type { AgentProfile, Briefing } from '../../core/ports/knowledge';
import type { Model } from '../../core/ports/model';
import { isRealMail } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { buildFolderAgentPrompt } from './prompt';
import { type Report, reportMail } from './report';

const REPORTED = 'reported';
const THREADS_READ = 40;
const MESSAGES_LISTED = 500;
const ANSWER_TOKENS = 2500;

const reportSchema = v.object({ report: v.string(), emails: v.array(v.object({ id: v.string(), line: v.string() })) });

/** The newest message of each of its newest threads, and how many threads were left out. */
function gather({ label }: AgentProfile, { mail, now }: AgentContext): { messages: Message[]; older: number } {
  const search = label ? { label } : { label: 'INBOX', after: now - 7 * DAY };
  const newest = newestOfEachThread(mail.search([search], MESSAGES_LISTED).flatMap(unwrap));
  const ids = newest.slice(0, THREADS_READ).map(({ id }) => id);
  if (!mail.hasRoomFor(ids.length)) throw quotaReached();
  const messages = existing(mail.messages(ids)).filter(
    (message) => isRealMail(message) && !isMailroomMail(message, mail.owner()),
  );
  return { messages, older: newest.length - ids.length };
}

function plainList(messages: Message[], why: string): Report {
  return { text: messages.length > 0 ? why : '', threads: messages.map((message) => ({ message, line: '' })) };
}

function byModel(model: Model, briefing: Briefing, messages: Message[], context: AgentContext): Report {
  const { mail, now, timeZone } = context;
  const known = context.labels.map(({ name }) => name);
  const emails = messages.map((message, index) => ({
    id: `m${index + 1}`,
    message,
    labels: message.labels.filter((label) => known.includes(label)),
  }));
  const data = { emails, owner: mail.owner(), now, timeZone, memory: context.lessons(), heartbeat: briefing.heartbeat };
  const prompt = buildFolderAgentPrompt(data, briefing.about(topicOf(messages, data.owner)), briefing.global);

  const [answer] = model.ask([{ prompt, schema: reportSchema, answerTokens: ANSWER_TOKENS }]);
  if (answer?.ok === false && answer.error.code !== 'unanswered') throw answer.error;
  if (!answer?.ok)
    return plainList(messages, 'The model gave no usable report. These are the threads that it was asked about.');
  const lines = new Map(answer.value.emails.map(({ id, line }) => [id, line]));
  const threads = emails.flatMap(({ id, message }) => (lines.has(id) ? [{ message, line: lines.get(id) ?? '' }] : []));
  return { text: answer.value.report, threads };
}

/** The recurring work of `heartbeat.md`: one report for each occasion, if there is anything to tell. */
export function beat(profile: AgentProfile, context: AgentContext, occasion: number): Effect[] {
  if (!context.may.includes('report') || context.memory.recall(REPORTED) === occasion) return [];
  const model = context.model();
  const briefing = model && context.briefing();
  const { messages, older } = gather(profile, context);
  const report =
    model && briefing
      ? byModel(model, briefing, messages, context)
      : plainList(messages, 'Its threads, listed without a model.');
  if (report.text.trim() === '' && report.threads.length === 0) return [];

  const text = older > 0 ? `${report.text}\n\n${older} older threads were not read.` : report.text;
  const mail = reportMail(profile.name ?? profile.id, { ...report, text }, context.mail.owner().email);
  return [
    { ...mail, reason: 'Its schedule fell due.', afterwards: [{ kind: 'remember', key: REPORTED, value: occasion }] },
  ];
}
