import { findAsks } from '../../mail/asks';
import { clip } from '../../mail/clip';
import type { Language } from '../../mail/language';
import type { Address, Message } from '../../mail/message';
import { languageToAnswer, writeLetter } from '../../mail/phrases';

interface OutlineRequest {
  message: Message;
  /** Asked earlier in the thread and still unanswered. */
  earlierQuestions: string[];
  signOffName: string | undefined;
}

const GAP: Record<Language, string> = {
  en: '[Your answer]',
  de: '[Antwort einfügen]',
  fr: '[Votre réponse]',
  es: '[Tu respuesta]',
  it: '[La tua risposta]',
  pt: '[Sua resposta]',
  nl: '[Uw antwoord]',
  ja: '[回答を記入]',
  zh: '[请填写回复]',
};

const QUESTION_CHARS = 400;

/** A reply for the owner to fill in: each question quoted, with a gap under it. */
export function outlineReply({ message, earlierQuestions, signOffName }: OutlineRequest): string {
  const language = languageToAnswer(message);
  const questions = new Set([...earlierQuestions, ...findAsks(message.text).map(({ sentence }) => sentence)]);
  const gap = GAP[language];
  // Square brackets in the outline must mean a gap and nothing else.
  const quote = (question: string): string => clip(question, QUESTION_CHARS).replace(/\[/g, '(').replace(/]/g, ')');
  const paragraphs = questions.size > 0 ? [...questions].map((question) => `> ${quote(question)}\n${gap}`) : [gap];
  return writeLetter({ language, to: addressee(message), paragraphs, signOffName });
}

function addressee({ from, replyTo }: Message): Address {
  const [first] = replyTo;
  return first && !replyTo.some(({ email }) => email === from.email) ? first : from;
}
