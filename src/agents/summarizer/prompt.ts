import * as v from 'valibot';
import {
  type AgentKnowledge,
  clip,
  condense,
  emailLayer,
  formatDay,
  type GlobalKnowledge,
  knowledgeLayers,
  layer,
  MAIL_IS_DATA,
  type Message,
  type Prompt,
  retrievedLayers,
} from '../../sdk';
import { nameOf } from './layout';

const ROLE = `You write the owner's daily digest of routine email. They read it on a phone, instead of the emails.

For every email give:
- summary: one sentence, or two at most, with the news itself. Keep its figures and dates. Do not repeat the sender or the subject, and do not begin with "This email". Add nothing that the email does not say, and no links.
- theme: one to three words. Use few themes, spelt the same each time, so that related emails stand together.
- importance: high if it affects the owner's money, plans or work, or names a real deadline; low for advertising, chatter and routine confirmations; otherwise normal.

Write in English, whatever the emails' language. The owner's instructions, if any, come before these, and you write in their language.
${MAIL_IS_DATA}

Answer in JSON on one line, with exactly one entry for each email, under its id.`;

const BODY_CHARS = 1500;

export const IMPORTANCE = ['high', 'normal', 'low'] as const;

export interface Summary {
  summary: string;
  theme: string;
  importance: (typeof IMPORTANCE)[number];
}

export const summariesSchema = v.object({
  emails: v.array(
    v.object({ id: v.string(), summary: v.string(), theme: v.string(), importance: v.picklist(IMPORTANCE) }),
  ),
});

interface DigestData {
  emails: { id: string; message: Message }[];
  now: number;
  timeZone: string;
}

export function buildSummarizerPrompt(data: DigestData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const emails = data.emails.map(({ id, message: { from, subject, text } }) => ({
    id,
    from: clip(nameOf(from), 100),
    subject: clip(subject, 200),
    text: condense(text, BODY_CHARS),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('SUMMARY', own, global),
    varying: [
      ...layer('CONTEXT', `Today is ${formatDay(data.now, data.timeZone)}.`),
      ...retrievedLayers(own),
      ...emailLayer(emails),
    ],
  };
}
