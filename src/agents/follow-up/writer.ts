import type * as v from 'valibot';
import {
  type AgentContext,
  askAboutEach,
  attempt,
  type Briefing,
  findAsks,
  firstNameOf,
  type Language,
  languageToAnswer,
  type Message,
  type Model,
  type Prompt,
  promptText,
  type Result,
  success,
  topicOf,
  unlinked,
  unwrap,
  withSourcedLinks,
  writeLetter,
  zip,
} from '../../sdk';
import type { SentMail } from './decide';
import { checkedPromise, findPromise, type Promised } from './promises';
import { buildFollowUpPrompt, type FollowUpData, nudgeSchema, verdictsSchema } from './prompt';

/** Worded to avoid the choice between a familiar and a formal "you", where the language allows. */
const NUDGE: Record<Language, string> = {
  en: 'I wanted to follow up on my earlier message. Could you let me know where things stand when you have a moment?',
  de: 'ich möchte kurz an meine letzte Nachricht erinnern. Gibt es dazu schon Neuigkeiten? Über eine Rückmeldung würde ich mich freuen.',
  fr: 'Je me permets de revenir sur mon précédent message. Y a-t-il du nouveau à ce sujet ? Merci d’avance.',
  es: 'Quería retomar mi mensaje anterior. ¿Hay alguna novedad al respecto? Muchas gracias de antemano.',
  it: 'mi permetto di tornare sul mio messaggio precedente. Ci sono novità in merito? Grazie in anticipo.',
  pt: 'Gostaria de retomar a minha mensagem anterior. Há alguma novidade sobre o assunto? Agradeço desde já.',
  nl: 'Ik kom graag even terug op mijn eerdere bericht. Is er al nieuws? Alvast bedankt.',
  ja: '先日お送りしたメールの件、その後いかがでしょうか。お手すきの際にご返信いただけますと幸いです。',
  zh: '想跟进一下我之前的邮件，请问目前有进展吗？方便时烦请回复，谢谢。',
};

export function plainNudge({ sent, signOffName }: { sent: Message; signOffName: string | undefined }): string {
  const language = languageToAnswer(sent);
  const to = sent.to.length === 1 ? sent.to[0] : undefined;
  return writeLetter({ language, to, paragraphs: [NUDGE[language]], signOffName });
}

const BATCH_SIZE = 20;
const TOKENS = { verdict: 60, nudge: 400 };

export type Nudge = v.InferOutput<typeof nudgeSchema>;

export interface Verdict {
  awaitsAnswer: boolean;
  promised?: Promised;
}

/** The two judgements that are made by the model, or by plain rules when the owner chose none. */
export interface Strategy {
  judge(mails: SentMail[]): Result<Verdict>[];
  writeNudges(mails: SentMail[]): Result<Nudge>[];
}

function withRules({ mail, timeZone }: AgentContext): Strategy {
  return {
    judge: (mails) =>
      mails.map(({ message, earlier }) =>
        success({
          awaitsAnswer: [...earlier, message].some(({ text }) => findAsks(text).length > 0),
          promised: findPromise(message, timeZone),
        }),
      ),
    writeNudges: (mails) =>
      mails.map(({ message }) =>
        success({ body: plainNudge({ sent: message, signOffName: firstNameOf(mail.owner()) }), note: '' }),
      ),
  };
}

function withModel(model: Model, briefing: Briefing, { mail, now, timeZone }: AgentContext): Strategy {
  const promptFor = (task: FollowUpData['task'], emails: FollowUpData['emails']): Prompt => {
    const owner = mail.owner();
    const messages = emails.map(({ message }) => message);
    const knowledge = briefing.about(topicOf(messages, owner));
    return buildFollowUpPrompt({ task, emails, owner, now, timeZone }, knowledge, briefing.global);
  };
  return {
    judge: (mails) =>
      askAboutEach(model, mails, {
        batchSize: BATCH_SIZE,
        question: (batch) => {
          const emails = batch.map(({ id, item }) => ({ id, ...item }));
          const answerTokens = TOKENS.verdict * batch.length;
          return { prompt: promptFor('judge', emails), schema: verdictsSchema, answerTokens };
        },
      }).map((verdict, index) =>
        attempt(() => {
          const { awaitsAnswer, promise, due } = unwrap(verdict);
          return { awaitsAnswer, promised: checkedPromise(promise, due, (mails[index] as SentMail).message, timeZone) };
        }),
      ),
    // One call each, so that nothing of one correspondent's mail can reach another's nudge.
    writeNudges: (mails) => {
      const prompts = mails.map((sent) => promptFor('nudge', [{ id: 'm1', ...sent }]));
      const answers = model.ask(prompts.map((prompt) => ({ prompt, schema: nudgeSchema, answerTokens: TOKENS.nudge })));
      return zip(prompts, answers).map(([prompt, answer]) =>
        attempt(() => {
          const { body, note } = unwrap(answer);
          return { body: withSourcedLinks(body, [promptText(prompt)]), note: unlinked(note) };
        }),
      );
    },
  };
}

/** Throws when the model or the knowledge cannot be used. */
export function strategyFor(context: AgentContext): Strategy {
  const model = context.model();
  return model ? withModel(model, context.briefing(), context) : withRules(context);
}
