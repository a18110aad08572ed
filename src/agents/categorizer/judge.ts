import type { AgentContext } from '../../core/agent';
import { attempt, type Result, success } from '../../core/errors';
import { unique, zip } from '../../core/lists';
import type { Briefing } from '../../core/ports/knowledge';
import type { Model } from '../../core/ports/model';
import { topicOf } from '../../knowledge/topic';
import { automationOf } from '../../mail/automation';
import type { Message } from '../../mail/message';
import { askAboutEach } from '../../models/each';
import { BUILT_IN_CATEGORIES, ownersCategories } from './labels';
import { matchesDescription, sortPlainly } from './plain-sorting';
import { buildCategorizerPrompt, verdictsSchema } from './prompt';
import type { News } from './reading';
import { categorizerSettings } from './settings';

const TOKENS_PER_VERDICT = 70;

export interface Verdict {
  label: string;
  reason: string;
}

export type Unjudged = News & { message: Message };

type Judge = (mails: Unjudged[]) => Result<Verdict>[];

function byModel(model: Model, briefing: Briefing, { settings, labels, mail, now, timeZone }: AgentContext): Judge {
  const categories = ownersCategories(labels);
  const schema = verdictsSchema([...BUILT_IN_CATEGORIES, ...categories.map(({ label }) => label)]);
  const bodyChars = settings.get(categorizerSettings.bodyChars);
  return (mails) =>
    askAboutEach(model, mails, {
      batchSize: settings.get(categorizerSettings.batchSize),
      question: (batch) => {
        const owner = mail.owner();
        const emails = batch.map(({ id, item: { message, earlier, thread } }) => ({
          id,
          message,
          earlier,
          stillUnanswered: thread.labels.includes('reply_needed'),
        }));
        const knowledge = briefing.about(
          topicOf(
            emails.map(({ message }) => message),
            owner,
          ),
        );
        const prompt = buildCategorizerPrompt(
          { emails, owner, now, timeZone, categories, bodyChars },
          knowledge,
          briefing.global,
        );
        return { prompt, schema, answerTokens: TOKENS_PER_VERDICT * batch.length };
      },
    });
}

function plainly({ labels, mail }: AgentContext): Judge {
  return (mails) => {
    const people = unique(mails.flatMap(({ message }) => (automationOf(message) ? [] : [message.from.email]))).filter(
      Boolean,
    );
    const writtenTo = zip(
      people,
      mail.search(
        people.map((to) => ({ label: 'SENT', to })),
        1,
      ),
    );
    const known = new Set(writtenTo.flatMap(([email, found]) => (found.ok && found.value.length > 0 ? [email] : [])));

    return mails.map(({ message, earlier }) =>
      attempt(() => {
        const category = ownersCategories(labels).find((each) => matchesDescription(message, each));
        if (category) return { label: category.label, reason: 'Its words match this category.' };
        const verdictOn = (each: Message): Verdict =>
          sortPlainly({ message: each, owner: mail.owner(), knownCorrespondent: known.has(each.from.email) });
        // A postscript does not withdraw the question before it.
        const sameSender = earlier.filter(({ from }) => from.email === message.from.email).map(verdictOn);
        return sameSender.find(({ label }) => label === 'reply_needed') ?? verdictOn(message);
      }),
    );
  };
}

/** Throws when the model or the knowledge cannot be used, before any mail has been read. */
export function judge(context: AgentContext): Judge {
  const model = context.model();
  const method = model ? byModel(model, context.briefing(), context) : plainly(context);
  return (mails) =>
    zip(mails, method(mails)).map(([{ answered }, verdict]) =>
      answered && verdict.ok && verdict.value.label === 'reply_needed'
        ? success({ label: 'review', reason: 'You have already answered.' })
        : verdict,
    );
}
