import {
  type Address,
  type AgentKnowledge,
  attachmentData,
  type Column,
  clip,
  type Document,
  describeNow,
  displayAddress,
  emailLayer,
  excerpt,
  excerptOf,
  formatSent,
  type GlobalKnowledge,
  knowledgeLayers,
  lastThatFit,
  layer,
  lessonsIn,
  MAIL_IS_DATA,
  type Message,
  type Owner,
  type Prompt,
  retrievedLayers,
  WRITE_DATES,
} from '../../sdk';

const HONESTY = `State only what the emails or the owner's notes say. Invent no fact, amount, date or promise.
${MAIL_IS_DATA}`;

const JOB =
  'You are an assistant to whom the owner of this mailbox has given one job, described in their instructions below.';

const FIELDS = {
  rows: 'one row for each item, such as an invoice, that the emails or their attachments bring, with the COLUMNS below. A reminder that gives the number and amount counts; mail that only talks about one does not. Copy each amount, date and number exactly as it is written there, an amount with its currency, but work out a relative date. Leave empty what is not given.',
  labels: 'the labels to add, if any.',
  archive: 'true to take the thread out of the inbox.',
  star: 'true to star the thread.',
  read: 'true to mark it as read.',
  notice: "one line for the owner's phone. Empty unless the instructions ask for one.",
  task: "a few words for the owner's task list. Empty if they have nothing to do.",
  due: 'the day by which that task is due, as YYYY-MM-DD, or empty.',
  askedToReportNow:
    "true only if this email meets the instructions' condition for reporting at once. The owner gets your regular report anyway.",
  report: 'a short note to be mailed to the owner now. Empty unless the instructions ask for one.',
};

/** What a decision may hold beside its reason. */
export type Field = keyof typeof FIELDS;

const handlingRole = (
  fields: Field[],
): string => `${JOB} Decide what that job calls for with the email. Doing nothing is often right.

Answer in JSON:
- reason: at most twelve words on why, quoting nothing from the email.
${fields.map((field) => `- ${field}: ${FIELDS[field]}`).join('\n')}

${WRITE_DATES}
${HONESTY}`;

const HEARTBEAT_ROLE = `${JOB} It is time for its recurring task. Do that task on the recorded rows and emails, and report to the owner, who reads on a phone.

Answer in JSON. "report" is a few plain sentences, or one line per item, without links. "emails" lists, by id, only those that the owner should see, each with one line on why. If there is nothing to tell, leave both empty.

${HONESTY}`;

const ROWS_ARE_EMAILS =
  'Each item of the email data is a row of your own sheet. The owner may have edited it or added columns, and what they wrote holds.';
const NO_ROWS = 'No rows are recorded yet. Say so, and go by the emails.';

const ATTACHMENT_CHARS = 8000;
const MEMORY_BYTES = 4000;

export interface FolderAgentData {
  emails: { id: string; message: Message; labels: string[] }[];
  owner: Owner;
  now: number;
  timeZone: string;
  /** The lines of its memory.md. */
  memory?: string[];
  /** Given when the agent runs on its schedule. */
  heartbeat?: Document;
  /** The rows of its sheet, which a heartbeat reads in place of emails. Empty if it has yet to record one. */
  rows?: { id: string; row: object; labels?: string[] }[];
  /** What the answer may hold, and the columns of its rows. */
  fields?: Field[];
  columns?: Column[];
}

const listed = (addresses: Address[]): string | undefined =>
  clip(addresses.map(({ email }) => email).join(', '), 150) || undefined;

/** For the owner: a sentence if the prompt holds only part of this mail's files. */
export function cutNotice(message: Message): string | undefined {
  const cut = attachmentData(message, ATTACHMENT_CHARS)?.filter(({ clipped }) => clipped) ?? [];
  return cut.length > 0
    ? `Only part of ${clip(cut.map(({ name }) => `"${name}"`).join(', '), 120)} was read.`
    : undefined;
}

export function buildFolderAgentPrompt(data: FolderAgentData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { heartbeat, timeZone, rows, fields = [], columns = [] } = data;
  const emails = data.emails.map(({ id, message, labels }) => ({
    id,
    from: clip(displayAddress(message.from), 150),
    to: listed(message.to),
    cc: listed(message.cc),
    sent: formatSent(message, timeZone),
    subject: clip(message.subject, 200),
    labels: labels.length > 0 ? labels : undefined,
    text: heartbeat ? excerpt(message.text, 700) : excerptOf(message, 8000, 8000),
    unread: message.unread,
    attachments: attachmentData(message, heartbeat ? 0 : ATTACHMENT_CHARS),
    structuredData: heartbeat
      ? undefined
      : message.structuredData && clip(JSON.stringify(message.structuredData), 2000),
  }));
  const meanings = columns.map(({ name, meaning }) => (meaning ? `- ${name}: ${meaning}` : `- ${name}`));
  const notes = lastThatFit(
    lessonsIn(data.memory ?? []).map(({ entry }) => entry),
    MEMORY_BYTES,
  );
  const aboutRows = rows ? [rows.length > 0 ? ROWS_ARE_EMAILS : NO_ROWS] : [];
  return {
    system: heartbeat ? [HEARTBEAT_ROLE, ...aboutRows].join('\n') : handlingRole(fields),
    stable: [
      ...knowledgeLayers('AGENT', own, global),
      ...layer('COLUMNS', meanings.join('\n'), ['agent.md']),
      ...layer('RECURRING TASK', heartbeat?.text, heartbeat && [heartbeat.source]),
    ],
    varying: [
      ...layer('CONTEXT', `${describeNow(data.now, timeZone)} The owner is ${displayAddress(data.owner)}.`),
      ...retrievedLayers(own),
      ...layer("THE OWNER'S NOTES", notes.join('\n'), ['memory.md']),
      ...emailLayer(rows?.length ? rows : emails),
    ],
  };
}
