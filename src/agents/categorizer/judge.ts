import type { AgentContext } from '../../core/agent';
import { attempt, type Result, success } from '../../core/errors';
import { unique, zip } from '../../core/lists';
import type { Model } from '../../core/ports/model';
import { topicOf } from '../../knowledge/topic';
import { automationOf } from '../../mail/automation';
import type { Message } from '../../mail/message';
import { askAboutEach } from '../../models/each';
import { BUILT_IN_CATEGORIES, ownersCategories } from './labels';
import type { Correction } from './learning/corrections';
import { examplesFor, notesFor } from './learning/examples';
import type { Experience } from './learning/learn';
import { readRulebook, reasonOf, ruleFor } from './learning/rules';
import { matchesDescription, sortPlainly } from './plain-sorting';
import { buildCategorizerPrompt, verdictsSchema } from './prompt';
import type { News } from './reading';
import { categorizerSettings } from './settings';

const TOKENS_PER_VERDICT = 70;

export interface Verdict {
  label: string;
  reason: string;
}

export interface Unjudged extends Pick<News, 'earlier' | 'answered'> {
  message: Message;
  /** The owner owed this thread a reply already. */
  stillUnanswered: boolean;
}

interface Guidance {
  corrections: Correction[];
  notes: string[];
  batchSize: number;
}

type Judge = (mails: Unjudged[]) => Result<Verdict>[];

function byModel(model: Model, { corrections, notes, batchSize }: Guidance, context: AgentContext): Judge {
  const { settings, labels, mail, now, timeZone } = context;
  const briefing = context.briefing();
  const categories = ownersCategories(labels);
  const schema = verdictsSchema([...BUILT_IN_CATEGORIES, ...categories.map(({ label }) => label)]);
  const bodyChars = settings.get(categorizerSettings.bodyChars);
  return (mails) =>
    askAboutEach(model, mails, {
      batchSize,
      question: (batch) => {
        const owner = mail.owner();
        const emails = batch.map(({ id, item }) => ({ id, ...item }));
        const messages = emails.map(({ message }) => message);
        const learnt = { examples: examplesFor(messages, corrections, mail), notes: notesFor(messages, notes) };
        const prompt = buildCategorizerPrompt(
          { emails, owner, now, timeZone, categories, bodyChars, ...learnt },
          briefing.about(topicOf(messages, owner)),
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

/** Rules decide before the model is asked. Throws when the model or the knowledge cannot be used, before any mail is read. */
export function judge(
  context: AgentContext,
  { corrections, rulebook }: Experience,
  batchSize = context.settings.get(categorizerSettings.batchSize),
): Judge {
  const model = context.model();
  const { rules, notes } = rulebook ?? readRulebook(context, false);
  const method = model ? byModel(model, { corrections, notes, batchSize }, context) : plainly(context);
  return (mails) => {
    const ruled = mails.map((mail) => ({ mail, rule: ruleFor(mail.message, rules) }));
    const judged = method(ruled.flatMap(({ mail, rule }) => (rule ? [] : [mail])));
    const verdicts = ruled.flatMap(({ rule }) =>
      rule ? [success({ label: rule.label, reason: reasonOf(rule) })] : judged.splice(0, 1),
    );
    return zip(mails, verdicts).map(([{ answered }, verdict]) =>
      answered && verdict.ok && verdict.value.label === 'reply_needed'
        ? success({ label: 'review', reason: 'You have already answered.' })
        : verdict,
    );
  };
}
