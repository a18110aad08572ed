import type { AgentContext } from '../../core/agent';
import { MailroomError, unwrap } from '../../core/errors';
import { last } from '../../core/lists';
import { isRealMail } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import { findAsks } from '../../mail/asks';
import { automationOf } from '../../mail/automation';
import { clip } from '../../mail/clip';
import type { Message, Owner } from '../../mail/message';
import { unlinked } from '../../mail/model-text';
import { speakerOf } from '../../mail/turns';
import { nameOf } from './content';
import { leadSentences } from './lead';
import { buildThreadSummaryPrompt, countShortened, threadSummarySchema } from './thread-summary-prompt';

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

/** For the sidebar. It changes nothing, and throws when the model or the knowledge cannot be used. */
export function summarizeThread(threadId: string, context: AgentContext): CardSummary {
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

  const briefing = context.briefing();
  const knowledge = briefing.about(topicOf(messages.slice(-1), owner));
  const prompt = buildThreadSummaryPrompt({ messages, owner, now, timeZone }, knowledge, briefing.global);
  const [answer] = model.ask([{ prompt, schema: threadSummarySchema, answerTokens: 700 }]).map(unwrap);
  const omitted = describeOmissions(total, messages.length, countShortened(messages));
  return { ...tidy(answer as ThreadSummary, messages), omitted, usesModel: true };
}
