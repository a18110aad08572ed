import {
  type Address,
  type AgentKnowledge,
  clip,
  condense,
  type Document,
  displayAddress,
  emailLayer,
  formatDay,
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
} from '../../sdk';

const HONESTY = `State only what the emails or the owner's notes say. Invent no fact, amount, date or promise.
${MAIL_IS_DATA}`;

const HANDLING_ROLE = `You are an assistant to whom the owner of this mailbox has given one job, described in their instructions below. Decide what that job calls for with the email. Doing nothing is often right.

Answer in JSON. Of these fields you are given only the ones that you may use:
- reason: at most twelve words on why, quoting nothing from the email.
- labels: the labels to add, if any.
- archive: true to take the thread out of the inbox.
- body: a reply for the owner to check and send, in the email's language, brief, with a [gap] for whatever you do not know. Empty for no reply.
- askedToReportNow: true only if the instructions ask for a note as soon as such an email arrives. Otherwise false: the owner gets your regular report anyway.
- report: a short note to be mailed to the owner now. Empty unless the instructions ask for one.

${HONESTY}`;

const HEARTBEAT_ROLE = `You are an assistant to whom the owner of this mailbox has given one job, described in their instructions below. It is time for its recurring task. Do that task on the emails, and report to the owner, who reads on a phone.

Answer in JSON. "report" is a few plain sentences, without links. "emails" lists, by id, only those that the owner should see, each with one line on why. If there is nothing to tell, leave both empty.

${HONESTY}`;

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
}

const listed = (addresses: Address[]): string | undefined =>
  clip(addresses.map(({ email }) => email).join(', '), 150) || undefined;

export function buildFolderAgentPrompt(data: FolderAgentData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { heartbeat, timeZone } = data;
  const emails = data.emails.map(({ id, message: { from, to, cc, date, subject, text, attachments }, labels }) => ({
    id,
    from: clip(displayAddress(from), 150),
    to: listed(to),
    cc: listed(cc),
    date: formatDay(date, timeZone),
    subject: clip(subject, 200),
    labels: labels.length > 0 ? labels : undefined,
    attachments: clip(attachments.map(({ filename }) => filename).join(', '), 150) || undefined,
    text: condense(text, heartbeat ? 700 : 8000),
  }));
  const notes = lastThatFit(
    lessonsIn(data.memory ?? []).map(({ entry }) => entry),
    MEMORY_BYTES,
  );
  return {
    system: heartbeat ? HEARTBEAT_ROLE : HANDLING_ROLE,
    stable: [
      ...knowledgeLayers('AGENT', own, global),
      ...layer('RECURRING TASK', heartbeat?.text, heartbeat && [heartbeat.source]),
    ],
    varying: [
      ...layer('CONTEXT', `Today is ${formatDay(data.now, timeZone)}. The owner is ${displayAddress(data.owner)}.`),
      ...retrievedLayers(own),
      ...layer("THE OWNER'S NOTES", notes.join('\n'), ['memory.md']),
      ...emailLayer(emails),
    ],
  };
}
