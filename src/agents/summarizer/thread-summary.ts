// The "Summarize thread" button: its prompt, its summary without a model, and its card.

import * as v from 'valibot';
import {
  type ActionInput,
  type ActionResult,
  type AgentContext,
  type AgentKnowledge,
  aside,
  attempt,
  automationOf,
  type Card,
  type CardContext,
  clip,
  condense,
  describeNow,
  emailLayer,
  excerpt,
  findAsks,
  formatSent,
  type GlobalKnowledge,
  hasCode,
  isRealMail,
  knowledgeLayers,
  last,
  layer,
  MAIL_IS_DATA,
  MailroomError,
  type Message,
  type Owner,
  type Prompt,
  paragraph,
  retrievedLayers,
  section,
  speakerOf,
  toned,
  topicOf,
  unlinked,
  unwrap,
  WRITE_DATES,
} from '../../sdk';
import { nameOf } from './layout';
import { leadSentences } from './summaries';

const ROLE = `You summarize one email thread for the owner of the mailbox, who has it open and wants to catch up. The messages are given oldest first; those with "fromOwner" are the owner's own. Call the owner "you".

Give:
- summary: at most five sentences on what it is about, what was decided and where it stands now. Keep names, figures and dates exact; where a later message changes one, give the later. Add nothing that the thread does not say, and no links.
- open: each thing that is asked of the owner and not yet answered, in one short line. Often there is none.

Write in the language of the owner's instructions, or else in that of the thread. Those instructions, if any, are about the daily digest; follow them where they fit.
${WRITE_DATES}
${MAIL_IS_DATA}

Answer in JSON.`;

const THREAD_CHARS = 24_000;
const NEWEST_CHARS = 6000;

const threadSummarySchema = v.object({ summary: v.string(), open: v.array(v.string()) });

interface ThreadData {
  /** Oldest first. */
  messages: Message[];
  owner: Owner;
  now: number;
  timeZone: string;
}

function roomFor(index: number, count: number): number {
  const share = Math.floor(THREAD_CHARS / count);
  return index === count - 1 ? Math.max(share, NEWEST_CHARS) : share;
}

/** The messages of which the prompt holds only a part. */
function countShortened(messages: Message[]): number {
  return messages.filter(
    ({ text, clipped }, index) => clipped || condense(text, text.length).length > roomFor(index, messages.length),
  ).length;
}

function buildThreadSummaryPrompt(data: ThreadData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { messages, owner, now, timeZone } = data;
  const emails = messages.map((message, index) => ({
    id: String(index + 1),
    from: clip(nameOf(message.from), 100),
    fromOwner: speakerOf(message, owner) === 'owner' || undefined,
    sent: formatSent(message, timeZone),
    subject: index === 0 ? clip(message.subject, 200) : undefined,
    text: excerpt(message.text, roomFor(index, messages.length)),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('SUMMARY', own, global),
    varying: [...layer('CONTEXT', describeNow(now, timeZone)), ...retrievedLayers(own), ...emailLayer(emails)],
  };
}

const MOST_LEADS = 6;
const MOST_OPEN = 8;

interface ThreadSummary {
  summary: string;
  /** What is asked of the owner and not yet answered. */
  open: string[];
}

interface CardSummary extends ThreadSummary {
  omitted: string | undefined;
  usesModel: boolean;
}

/** The first message, and the latest few. */
const leadingMessages = (messages: Message[]): Message[] =>
  messages.filter((_, index) => index === 0 || index > messages.length - MOST_LEADS);

function describeOmissions(total: number, covered: number, shortened: number): string | undefined {
  const sentences = [
    covered < total && `This covers ${covered} of the thread's ${total} messages; older ones are left out.`,
    shortened > 0 && `${shortened === 1 ? '1 message was' : `${shortened} messages were`} read only in part.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** The lead of the first message and of the latest few, and what the last speaker asks. */
function plainSummary(messages: Message[], owner: Owner): ThreadSummary {
  const leads = leadingMessages(messages).flatMap((message) => {
    const lead = leadSentences(message);
    return lead ? [`${speakerOf(message, owner) === 'owner' ? 'You' : nameOf(message.from)}: ${lead}`] : [];
  });
  const newest = last(messages.filter((message) => speakerOf(message, owner)));
  const asks = newest && speakerOf(newest, owner) === 'other' && !automationOf(newest) ? findAsks(newest.text) : [];
  return { summary: leads.join('\n\n'), open: asks.map(({ sentence }) => sentence) };
}

function tidy({ summary, open }: ThreadSummary, messages: Message[]): ThreadSummary {
  const asks = open.map((ask) => clip(unlinked(ask, messages).trim(), 300)).filter(Boolean);
  return { summary: clip(unlinked(summary, messages).trim(), 2500), open: asks.slice(0, MOST_OPEN) };
}

/** Throws when the model or the knowledge cannot be used. */
function summarize(threadId: string, context: AgentContext): CardSummary {
  const { mail, now, timeZone } = context;
  const model = context.model();
  const messages = mail.conversations([threadId]).flatMap(unwrap).filter(isRealMail);
  if (messages.length === 0) throw new MailroomError('not-allowed', 'Mailroom does not read spam, trash or drafts.');
  const owner = mail.owner();
  // Of a very long thread, only the end is read.
  const total = mail.outlines([threadId]).flatMap(unwrap).filter(isRealMail).length;
  if (!model) {
    const omitted = describeOmissions(total, leadingMessages(messages).length, 0);
    return { ...tidy(plainSummary(messages, owner), messages), omitted, usesModel: false };
  }

  const briefing = context.briefing().withPrivate();
  const knowledge = briefing.about(topicOf(messages.slice(-1), owner));
  const prompt = buildThreadSummaryPrompt({ messages, owner, now, timeZone }, knowledge, briefing.global);
  const [answer] = model.ask([{ prompt, schema: threadSummarySchema, answerTokens: 700 }]).map(unwrap);
  const omitted = describeOmissions(total, messages.length, countShortened(messages));
  return { ...tidy(answer as ThreadSummary, messages), omitted, usesModel: true };
}

function summaryCard({ summary, open, omitted, usesModel }: CardSummary): Card {
  return {
    title: 'This thread in short',
    sections: [
      section(undefined, [
        paragraph(summary || toned('quiet', usesModel ? 'The model gave no summary.' : 'It has no text to summarize.')),
        omitted && paragraph(toned('warning', omitted)),
        !usesModel &&
          aside('You chose no model, so plain rules did this. These are the lead sentences of its messages.'),
      ]),
      section('Still asked of you', open.map(paragraph)),
    ],
  };
}

export function summarizeThread({ parameters: { threadId = '' } }: ActionInput, context: CardContext): ActionResult {
  const result = attempt(() => summarize(threadId, context));
  if (!result.ok && hasCode(result.error, 'deadline'))
    return { problem: 'The summary could not be made in the time that a card has. Try again shortly.' };
  return { card: summaryCard(unwrap(result)) };
}
