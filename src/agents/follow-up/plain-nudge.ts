import type { Language } from '../../mail/language';
import type { Message } from '../../mail/message';
import { languageToAnswer, writeLetter } from '../../mail/phrases';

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
