import * as v from 'valibot';
import {
  type AgentContext,
  type AgentProfile,
  type Briefing,
  clip,
  DAY,
  type Effect,
  escapeHtml,
  existing,
  isMailroomMail,
  isRealMail,
  type Message,
  type Model,
  newestOfEachThread,
  type SendEffect,
  textToHtml,
  threadLink,
  topicOf,
  unlinked,
  unwrap,
} from '../../sdk';
import { buildFolderAgentPrompt } from './prompt';

const PAGE = "max-width:600px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;overflow-wrap:anywhere";

interface Report {
  text: string;
  threads: { message: Message; line: string }[];
}

/** A mail to the owner. Its only links are to the threads, and are made here. */
export function reportMail(
  agentName: string,
  { text, threads }: Report,
  ownerEmail: string,
): Omit<SendEffect, 'reason'> {
  const messages = threads.map(({ message }) => message);
  const intro = clip(unlinked(text.trim(), messages), 10_000);
  const items = threads.map(({ message: { subject, from, threadId }, line }) => ({
    subject: subject || '(no subject)',
    line: [from.name || from.email, clip(unlinked(line.trim(), messages), 400)].filter(Boolean).join(': '),
    link: threadLink(ownerEmail, threadId),
  }));
  const itemsHtml = items.map(
    ({ subject, line, link }) =>
      `<p><a href="${escapeHtml(link)}"><b>${escapeHtml(subject)}</b></a><br>${escapeHtml(line)}</p>`,
  );
  return {
    kind: 'send',
    subject: agentName,
    text: [intro, ...items.map(({ subject, line, link }) => `- ${subject}\n  ${line}\n  ${link}`)]
      .filter(Boolean)
      .join('\n\n'),
    html: `<div style="${PAGE}"><h2>${escapeHtml(agentName)}</h2><p>${textToHtml(intro)}</p>${itemsHtml.join('')}</div>`,
  };
}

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
export function scheduledReport(profile: AgentProfile, context: AgentContext, occasion: number): Effect[] {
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
