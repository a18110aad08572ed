import { fold, type Message, unique, withoutLinks, wordsOf } from '../../../sdk';

/** Grammar, and the words with which people describe any kind of mail. */
const STOP_WORDS = `the and for from with about that this these those when whenever which who whose what where any anything all
  every everything some someone something anyone other are was were been being has have had does can could will would should
  you your our their them they its his her mine such like also only into than then there regarding related relating concerning
  mail email message thread send sent sender write written ask asking mention contain include including need want get new
  please label thing people person one open company business work time day week today good make take give
  look come use help question request information update der die das den dem ein eine einen einer und oder von mit fur uber wenn alle mein meine
  nachricht nachrichten geht les des une pour avec sur dans quand qui que tout tous mes mon courriel concernant los las una
  del para por con sobre cuando todo todos mis correo mensaje`;

/** What follows these words describes mail that does not belong. */
const EXCEPTION = /\b(?:not|never|except|excluding|unless|nicht|ausser|sauf|excepto|salvo)\b/;
const UNSPACED_WORD = /[\u4e00-\u9fff]{2,}|[\u30a1-\u30fc]{2,}/g;
const UNSPACED_STOP_WORDS = /^(?:メール|メッセージ|場合|関連|連絡|邮件)$/;

function stem(word: string): string {
  const singular = word.replace(/ies$/, 'y').replace(/(?<=ung)en$|(?<=\w\w[^s])s$/, '');
  return singular.replace(/(?<=\w{4})(?:ing|ed|e)$/, '').replace(/(?<=\w{3})(\w)\1$/, '$1');
}

function stemsOf(folded: string): string[] {
  return wordsOf(folded.replace(/[\u3040-\u9fff]/g, ' '))
    .filter((word) => word.length > 2 && word.length < 40)
    .map(stem);
}

function termsOf(folded: string): string[] {
  const stopStems = new Set(stemsOf(STOP_WORDS));
  const unspaced = (folded.match(UNSPACED_WORD) ?? []).filter((word) => !UNSPACED_STOP_WORDS.test(word));
  return unique([...stemsOf(folded).filter((each) => !stopStems.has(each)), ...unspaced]);
}

function occurrencesIn(text: string): (term: string) => number {
  const folded = fold(withoutLinks(text));
  const stems = stemsOf(folded);
  return (term) =>
    /[\u30a1-\u9fff]/.test(term) ? folded.split(term).length - 1 : stems.filter((each) => each === term).length;
}

/**
 * Whether a message fits a category that the owner described, judged by shared words. A wrong match is worse than a
 * miss, so one passing mention in the text is never enough.
 */
export function matchesDescription(message: Message, { label, when }: { label: string; when: string }): boolean {
  const [wanted = '', ...exceptions] = fold(when).split(EXCEPTION);
  const terms = termsOf(`${fold(label)} ${wanted}`);
  const excluded = termsOf(exceptions.join(' ')).filter((term) => !terms.includes(term));
  const inSubject = occurrencesIn(message.subject);
  const inText = occurrencesIn(message.text);
  if (excluded.some((term) => inSubject(term) > 0)) return false;
  if (terms.some((term) => inSubject(term) > 0)) return true;
  // The longer the text, the likelier a word turns up by chance.
  const mentions = terms.reduce((sum, term) => sum + inText(term), 0);
  return mentions >= 2 + Math.floor(message.text.length / 1500);
}
