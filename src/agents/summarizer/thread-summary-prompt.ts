import * as v from 'valibot';
import { spellDay } from '../../core/local-time';
import type { AgentKnowledge, GlobalKnowledge } from '../../core/ports/knowledge';
import { emailLayer, knowledgeLayers, layer, MAIL_IS_DATA, type Prompt, retrievedLayers } from '../../core/prompt';
import { clip, condense } from '../../mail/clip';
import type { Message, Owner } from '../../mail/message';
import { speakerOf } from '../../mail/turns';
import { nameOf } from './content';

const ROLE = `You summarize one email thread for the owner of the mailbox, who has it open and wants to catch up. The messages are given oldest first; those with "fromOwner" are the owner's own. Call the owner "you".

Give:
- summary: at most five sentences on what it is about, what was decided and where it stands now. Keep names, figures and dates exact; where a later message changes one, give the later. Add nothing that the thread does not say, and no links.
- open: each thing that is asked of the owner and not yet answered, in one short line. Often there is none.

Write in the language of the owner's instructions, or else in that of the thread. Those instructions, if any, are about the daily digest; follow them where they fit.
${MAIL_IS_DATA}

Answer in JSON.`;

const THREAD_CHARS = 24_000;
const NEWEST_CHARS = 6000;

export const threadSummarySchema = v.object({ summary: v.string(), open: v.array(v.string()) });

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
export function countShortened(messages: Message[]): number {
  return messages.filter(
    ({ text, clipped }, index) => clipped || condense(text, text.length).length > roomFor(index, messages.length),
  ).length;
}

export function buildThreadSummaryPrompt(data: ThreadData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { messages, owner, now, timeZone } = data;
  const emails = messages.map((message, index) => ({
    id: String(index + 1),
    from: clip(nameOf(message.from), 100),
    fromOwner: speakerOf(message, owner) === 'owner' || undefined,
    date: spellDay(message.date, timeZone),
    subject: index === 0 ? clip(message.subject, 200) : undefined,
    text: condense(message.text, roomFor(index, messages.length)),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('SUMMARY', own, global),
    varying: [
      ...layer('CONTEXT', `Today is ${spellDay(now, timeZone)}.`),
      ...retrievedLayers(own),
      ...emailLayer(emails),
    ],
  };
}
