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
  lessonsIn,
  type Message,
  type Model,
  newestOfEachThread,
  type SendEffect,
  type SheetContent,
  textToHtml,
  threadLink,
  topicOf,
  unlinked,
  unwrap,
  withoutLiveLinks,
} from '../../sdk';
import { buildFolderAgentPrompt, type FolderAgentData } from './prompt';

const PAGE = "max-width:600px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;overflow-wrap:anywhere";

/** A line of a report, about a mail or about a row of the agent's sheet. */
type Item = { line: string } & ({ message: Message } | { title: string; threadId?: string });

interface Report {
  text: string;
  items: Item[];
  sheetUrl?: string;
}

export const nameOf = ({ id, name = id }: AgentProfile): string => name;

/** A mail to the owner. Its only links are to the threads and the sheet, and are made here. */
export function reportMail(agentName: string, report: Report, ownerEmail: string): Omit<SendEffect, 'reason'> {
  const messages = report.items.flatMap((item) => ('message' in item ? [item.message] : []));
  // Rows come without their mail, so a name such as "Amazon.de" cannot be looked up there.
  const plain = (text: string, maxChars: number): string =>
    clip(report.sheetUrl ? withoutLiveLinks(text.trim()) : unlinked(text.trim(), messages), maxChars);
  const intro = plain(report.text, 10_000);
  const items = report.items.map((item) => {
    const line = plain(item.line, 400);
    if (!('message' in item)) {
      const link = item.threadId ? threadLink(ownerEmail, item.threadId) : (report.sheetUrl ?? '');
      return { subject: plain(item.title, 100), line, link };
    }
    const { subject, from, threadId } = item.message;
    return {
      subject: subject || '(no subject)',
      line: [from.name || from.email, line].filter(Boolean).join(': '),
      link: threadLink(ownerEmail, threadId),
    };
  });
  if (report.sheetUrl) items.push({ subject: 'The sheet', line: 'All rows.', link: report.sheetUrl });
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
/** About 20,000 tokens, or 400 rows of a bills sheet. */
const ROW_CHARS = 80_000;
const MOST_LISTED = 100;
const ANSWER_TOKENS = 4000;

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

/** What a heartbeat goes by: the agent's rows, or its threads. */
interface Material {
  /** By the id that the model knows it by, each as a plain list would show it. */
  items: Map<string, Item>;
  data: Pick<FolderAgentData, 'emails' | 'rows' | 'columns'>;
  /** "threads" or "rows", and how many were left out. */
  noun: string;
  older: number;
  sheetUrl?: string;
}

function fromThreads(profile: AgentProfile, context: AgentContext): Material {
  const { messages, older } = gather(profile, context);
  const known = context.labels.map(({ name }) => name);
  const emails = messages.map((message, index) => ({
    id: `m${index + 1}`,
    message,
    labels: message.labels.filter((label) => known.includes(label)),
  }));
  const items = new Map(emails.map(({ id, message }) => [id, { message, line: '' }]));
  return { items, data: { emails, rows: context.may.includes('record') ? [] : undefined }, noun: 'threads', older };
}

/** A column that Mailroom adds gets a prefix when the agent has one of that name. */
const ownCell = (row: SheetContent['rows'][number], name: string): string =>
  String(row[`Mailroom ${name}`] ?? row[name] ?? '');

/** The owner may have sorted the sheet, so the newest rows are found by their date. */
function fromSheet({ url, rows: all }: SheetContent, { columns = [] }: AgentProfile, context: AgentContext): Material {
  const items = new Map<string, Item>();
  const rows: FolderAgentData['rows'] = [];
  let room = ROW_CHARS;
  for (const row of [...all].sort((a, b) => ownCell(b, 'Received').localeCompare(ownCell(a, 'Received')))) {
    const link = ownCell(row, 'Thread');
    const cells = Object.entries(row).filter(([name, value]) => name !== 'Mailroom key' && value !== link);
    // In the email data, only an item's own key may be called "id".
    const entries = cells.map(([name, value]) => [name.replace(/^id$/, 'ID'), clip(String(value), 300)]);
    room -= JSON.stringify(entries).length;
    if (room < 0) break;
    const id = `r${rows.length + 1}`;
    const threadId = /#all\/([\da-f]+)$/.exec(link)?.[1];
    const labels = threadId ? context.matter(threadId)?.labels : undefined;
    const shown = entries.filter(([, value]) => value !== ownCell(row, 'From'));
    const [title = 'A row', ...rest] = shown.map(([name, value], at) => (at === 0 ? value : `${name}: ${value}`));
    rows.push({ id, row: Object.fromEntries(entries), labels });
    items.set(id, { title, threadId, line: rest.join(' · ') });
  }
  return { items, data: { emails: [], rows, columns }, noun: 'rows', older: all.length - rows.length, sheetUrl: url };
}

function plainList({ items, noun }: Material, why: string): Report {
  const more = items.size > MOST_LISTED ? ` These are the newest ${MOST_LISTED} of ${items.size} ${noun}.` : '';
  return { text: why + more, items: [...items.values()].slice(0, MOST_LISTED) };
}

function byModel(model: Model, briefing: Briefing, material: Material, context: AgentContext): Report {
  const { mail, now, timeZone } = context;
  const { heartbeat } = briefing;
  const data = { ...material.data, owner: mail.owner(), now, timeZone, memory: context.lessons(), heartbeat };
  const topic = topicOf(
    data.emails.map(({ message }) => message),
    data.owner,
  );
  const prompt = buildFolderAgentPrompt(data, briefing.about(topic), briefing.global);

  const [answer] = model.ask([{ prompt, schema: reportSchema, answerTokens: ANSWER_TOKENS }]);
  if (answer?.ok === false && answer.error.code !== 'unanswered') throw answer.error;
  if (!answer?.ok && material.items.size === 0) return { text: '', items: [] };
  if (!answer?.ok)
    return plainList(
      material,
      `The model gave no usable report. These are the ${material.noun} that it was asked about.`,
    );
  const items = [...new Map(answer.value.emails.map(({ id, line }) => [id, line]))].flatMap(([id, line]) => {
    const item = material.items.get(id);
    return item ? [{ ...item, line }] : [];
  });
  return { text: answer.value.report, items };
}

/** Whether it may have something to tell without any mail. For any other agent, that call is saved. */
function worksFromNotes({ label }: AgentProfile, briefing: Briefing, context: AgentContext): boolean {
  const { documents, passages } = briefing.about({ texts: [briefing.heartbeat?.text ?? ''], aliases: [] });
  return !label || documents.length + passages.length + lessonsIn(context.lessons()).length > 0;
}

/** The recurring work of `heartbeat.md`: one report for each occasion, if there is anything to tell. */
export function scheduledReport(profile: AgentProfile, context: AgentContext, occasion: number): Effect[] {
  if (!context.may.includes('report') || context.memory.recall(REPORTED) === occasion) return [];
  const model = context.model();
  const briefing = model && context.briefing().withPrivate();
  const sheet = context.may.includes('record') ? context.readBack('record') : undefined;
  const material = sheet ? fromSheet(sheet, profile, context) : fromThreads(profile, context);
  if (material.items.size === 0 && !(briefing && worksFromNotes(profile, briefing, context))) return [];
  const { noun, older, sheetUrl } = material;
  const report =
    model && briefing
      ? byModel(model, briefing, material, context)
      : plainList(material, `Its ${noun}, listed without a model.`);
  if (report.text.trim() === '' && report.items.length === 0) return [];

  const text = older > 0 ? `${report.text}\n\n${older} older ${noun} were not read.` : report.text;
  const mail = reportMail(nameOf(profile), { ...report, text, sheetUrl }, context.mail.owner().email);
  return [
    { ...mail, reason: 'Its schedule fell due.', afterwards: [{ kind: 'remember', key: REPORTED, value: occasion }] },
  ];
}
