import type { AgentContext } from '../../core/agent';
import { topicOf } from '../../knowledge/topic';
import { hasDeadline } from '../../mail/asks';
import { type Automation, automationOf } from '../../mail/automation';
import { clip } from '../../mail/clip';
import type { Message } from '../../mail/message';
import { unlinked } from '../../mail/model-text';
import { askAboutEach } from '../../models/each';
import { leadSentences } from './lead';
import { buildSummarizerPrompt, type Summary, summariesSchema } from './prompt';

/** Themes agree only within one call, so a call takes a whole digest of the default size. */
const EMAILS_PER_CALL = 50;
const TOKENS_PER_SUMMARY = 130;

const PLAIN_THEMES: Partial<Record<Automation, string>> = {
  newsletter: 'Newsletters',
  notification: 'Notices',
  'discussion-list': 'Mailing lists',
};

/** One for each message, in order; undefined where the model left it out. */
export type Summarize = (messages: Message[]) => (Summary | undefined)[];

export interface SummaryMethod {
  summarize: Summarize;
  usesModel: boolean;
}

function plainSummary(message: Message): Summary {
  const kind = automationOf(message);
  const usual = kind === 'notification' || kind === 'discussion-list' ? 'normal' : 'low';
  return {
    theme: (kind && PLAIN_THEMES[kind]) ?? 'Other mail',
    summary: unlinked(leadSentences(message), [message]),
    importance: usual === 'normal' && hasDeadline(message.text) ? 'high' : usual,
  };
}

/** Throws when the model or the knowledge cannot be used, before any mail has been read. */
export function summaryMethod(context: AgentContext): SummaryMethod {
  const { mail, now, timeZone } = context;
  const model = context.model();
  if (!model) return { summarize: (messages) => messages.map(plainSummary), usesModel: false };

  const briefing = context.briefing();
  const tidy = (text: string, length: number): string => clip(text.replace(/\s+/g, ' ').trim(), length);
  const summarize: Summarize = (messages) =>
    askAboutEach(model, messages, {
      batchSize: EMAILS_PER_CALL,
      question: (batch) => {
        const emails = batch.map(({ id, item }) => ({ id, message: item }));
        const knowledge = briefing.about(
          topicOf(
            batch.map(({ item }) => item),
            mail.owner(),
          ),
        );
        const prompt = buildSummarizerPrompt({ emails, now, timeZone }, knowledge, briefing.global);
        return { prompt, schema: summariesSchema, answerTokens: TOKENS_PER_SUMMARY * batch.length };
      },
    }).map((row, index) => {
      const mailOfRow = messages.slice(index, index + 1);
      if (row.ok)
        return {
          ...row.value,
          theme: tidy(unlinked(row.value.theme, messages), 60),
          summary: tidy(unlinked(row.value.summary, mailOfRow), 400),
        };
      if (row.error.code !== 'unanswered') throw row.error;
      return undefined;
    });
  return { summarize, usesModel: true };
}
