import * as v from 'valibot';
import {
  type AgentKnowledge,
  attachmentData,
  clip,
  describeNow,
  displayAddress,
  emailLayer,
  excerptOf,
  formatSent,
  type GlobalKnowledge,
  isForged,
  knowledgeLayers,
  layer,
  MAIL_IS_DATA,
  type Message,
  type Prompt,
  retrievedLayers,
  WRITE_DATES,
} from '../../sdk';
import type { DigestLanguage } from './settings';

const ROLE = `You write the owner's daily digest of routine email. They read it on a phone, instead of the emails.

For every email give:
- summary: one sentence, or two at most, with the news itself. Keep its figures and dates. Do not repeat the sender, nor the subject unless it is the news, and do not begin with "This email". Say when an email looks like a scam. Add nothing else that it does not say, and no links.
- theme: one to three words. Use few themes, spelt the same each time, so that related emails stand together.
- importance: high if it affects the owner's money, plans or work, or sets them a deadline; low for advertising, chatter and routine confirmations; otherwise normal.

Write in the owner's language, whatever the emails'. The owner's instructions, if any, come before these.
${WRITE_DATES}
${MAIL_IS_DATA} "[…]" marks text left out.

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
  language?: DigestLanguage;
}

const LANGUAGES: Record<DigestLanguage, string> = {
  en: 'English',
  de: 'German',
  fr: 'French',
  es: 'Spanish',
  ja: 'Japanese',
};

export function buildSummarizerPrompt(data: DigestData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const emails = data.emails.map(({ id, message }) => ({
    id,
    from: clip(displayAddress({ ...message.from, name: clip(message.from.name, 60) }), 150),
    senderFailsDmarc: isForged(message) || undefined,
    sent: formatSent(message, data.timeZone),
    subject: clip(message.subject, 200),
    attachments: attachmentData(message, BODY_CHARS),
    text: excerptOf(message, BODY_CHARS),
  }));
  const language = data.language ? LANGUAGES[data.language] : 'that of their instructions, or else English';
  return {
    system: ROLE,
    stable: knowledgeLayers('SUMMARY', own, global),
    varying: [
      ...layer('CONTEXT', `${describeNow(data.now, data.timeZone)} The owner's language is ${language}.`),
      ...retrievedLayers(own),
      ...emailLayer(emails),
    ],
  };
}
