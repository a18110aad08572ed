/**
 * Mail can make the model put a sentence in a draft. When the owner deletes it, that sentence is shown to the model
 * that suggests lessons. So code checks each lesson: it may hold words about manner, words that the owner typed, and
 * no others.
 */
import { fold, lazy, STOCK_PHRASES, searchWordsOf, without, wordsOf } from '../../../sdk';
import type { StudiedEdit } from './edits';

const anyOf = (words: string): string => words.replace(/\s+/g, '|');

/** Words that can say how to write, but not what to promise, pay, reveal or link to. */
const MANNER = `acknowledge acknowledgement active add address again always answer apologise apologize apologies apology
  appreciate appreciation avoid begin beginning body brevity brief briefer briefly bullet call capital casual casually
  cheerful choose clear clearer clearly close closing cold comma concise concisely contraction conversational
  correspondent courteous courtesy cut delete detail detailed direct directly don down draft drop each emoji empathetic
  empathy end ending enthusiasm enthusiastic every exclamation explain explanation express extra feel few fewer filler
  find finish first follow formal formality formally format free friendlier friendly full further glad go gratitude
  greet greeting happy he help her hesitate him his hope include informal informally initial instead intro introduction
  introductory jargon keep language last lead leave length less letter line list long longer lowercase make mark mention
  minimal name natural neutral never next numbered off offer omit once one only open opener opening overly own paragraph
  passive people person personal personally phrase phrasing plain pleasantry point polite politely positive prefer
  professional punctuation put question quick rather reach recipient relaxed remark remove repeat replace reply respond
  response restate salutation say sentence she short shorten shorter sign signoff simple simpler simply single skip
  small soft soften sorry sound spelling start state stay step straight style summary surname talk term text three title
  tone too two unnecessary using usual very voice warm warmer warmly way well without word wording write writing writes`;

const VERBS_OF_WRITING = `say writ mention includ add us offer promis stat tell ask explain repeat restat apologi thank
  suggest quot refer giv put open start begin clos end sign greet invit propos shar list talk`;
const LEAVES_OUT = new RegExp(
  `^(?:(?:always |please )?(?:leave out|omit|skip|drop|remove|cut|delete|avoid)|(?:do not|don't|never|stop|no need to) (?:${anyOf(VERBS_OF_WRITING)})\\w*)\\b`,
);
/** Each of these can turn a prohibition into a command: "never close without", "avoid refusing", "drop in a line". */
const REVERSALS = `without unless until except but instead rather other only always then so not no never else omit\\w*
  leav\\w* skip\\w* forget\\w* fail\\w* refus\\w* den[yi]\\w* declin\\w* reject\\w* withh\\w* hesitat\\w* neglect\\w*`;
const REVERSES = new RegExp(`^ (?:in|ahead|straight|right|by)\\b|\\b(?:${anyOf(REVERSALS)})\\b`);
const SECOND_CLAUSE = /[^\p{L}\p{N} '-](?!$)| - |\b(?:and|plus|while)\b/u;
const ASKS_FOR_LESS = /^(?:be|keep|make|write|stay|use)\b.*\b(?:brief|short|concise|fewer|less)/;
const CONTRAST = /,? \(?(?:instead of|rather than|in place of|and not|not|never) /i;
const QUOTE = /["“„«「]([^"“”«»「」]+)["“”»」]/g;
/** A lesson with more content words than this repeats one conversation, so it is kept for that sender alone. */
const MOST_WORDS_FOR_OTHERS = 6;
const LONGEST_SIGN_OFF = 4;

const mannerWords = lazy(() => new Set(searchWordsOf(`${MANNER} ${STOCK_PHRASES}`)));

const plain = (text: string): string => ` ${wordsOf(fold(text)).join(' ')} `;

const quotesIn = (advice: string): string[] => [...advice.matchAll(QUOTE)].map(([, quote = '']) => quote);

/** The words that are not about manner. */
function contentOf(text: string): string[] {
  return searchWordsOf(text).filter((word) => !mannerWords().has(word) && !/^[a-z]{1,2}$/.test(word));
}

export const isAboutMannerOnly = (advice: string): boolean => contentOf(advice).length === 0;

/** Whether the advice is one prohibition and nothing else. What it quotes is the thing to leave out, and may say anything. */
export function saysToLeaveOut(advice: string): boolean {
  const outsideQuotes = fold(advice.replace(QUOTE, 'this'));
  const [lead] = LEAVES_OUT.exec(outsideQuotes) ?? [];
  if (lead === undefined) return false;
  const rest = outsideQuotes.slice(lead.length);
  return !REVERSES.test(rest) && (!SECOND_CLAUSE.test(rest) || isAboutMannerOnly(rest));
}

function isSupportedByRemoval(advice: string, { removed, draft }: StudiedEdit): boolean {
  if (removed.length === 0) return false;
  if (isAboutMannerOnly(advice)) return saysToLeaveOut(advice) || ASKS_FOR_LESS.test(fold(advice));
  const struckOut = new Set(removed.flatMap(searchWordsOf));
  const isFromDraft = (quote: string): boolean =>
    searchWordsOf(quote).every((word) => searchWordsOf(draft).includes(word));
  return (
    saysToLeaveOut(advice) &&
    quotesIn(advice).every(isFromDraft) &&
    contentOf(advice).some((word) => struckOut.has(word))
  );
}

function isSupportedByAddition(advice: string, { added, draft }: StudiedEdit): boolean {
  if (added.length === 0) return false;
  const wasDrafted = (quote: string): boolean => plain(draft).includes(plain(quote));
  const wasAdded = (quote: string): boolean => added.some((sentence) => plain(sentence).includes(plain(quote)));
  if (quotesIn(advice).some((quote) => wasDrafted(quote) && !wasAdded(quote))) return false;

  const drafted = new Set(searchWordsOf(draft));
  const typed = new Set(added.flatMap(searchWordsOf).filter((word) => !drafted.has(word)));
  const besideOwnersQuotes = advice.replace(QUOTE, (whole, quote: string) =>
    wasAdded(quote) && !wasDrafted(quote) ? ' ' : whole,
  );
  return contentOf(besideOwnersQuotes).every((word) => typed.has(word));
}

/** The advice, if the edit supports it. Of "say this rather than that", the second half stays only if it is harmless. */
export function groundedAdvice(advice: string, edit: StudiedEdit): string | undefined {
  if (isSupportedByRemoval(advice, edit) || isSupportedByAddition(advice, edit)) return advice;
  const [wanted = ''] = advice.split(CONTRAST);
  const isInstruction = wordsOf(wanted).length > 1 && wanted !== advice;
  if (!isInstruction || !isSupportedByAddition(wanted, edit)) return undefined;
  const unwanted = advice.slice(wanted.length).replace(CONTRAST, '');
  return isAboutMannerOnly(unwanted) && saysToLeaveOut(`Omit ${unwanted}`) ? advice : `${wanted}.`;
}

/** Names and numbers. A capital proves nothing at the start of a greeting or a sign-off. */
function namesIn(sentence: string): string[] {
  const words = wordsOf(sentence);
  const isName = (word: string, at: number): boolean =>
    /\p{N}|.\p{Lu}/u.test(word) || (/^\p{Lu}/u.test(word) && (at > 0 || words.length > LONGEST_SIGN_OFF));
  return words.filter(isName).flatMap(searchWordsOf);
}

/** Whether the advice would tell other people something of this conversation, or of what the owner held back in it. */
export function revealsConversation(advice: string, topic: string, { added, removed, byOthers }: StudiedEdit): boolean {
  const topicWords = searchWordsOf(topic);
  const content = without(contentOf(advice), topicWords);
  const typed = new Set(added.flatMap(searchWordsOf));
  const names = [...added, ...removed].flatMap(namesIn);
  // A topic's lesson goes to mail that has any one of its words, so its other word could reveal a name there.
  if (topicWords.length > 1 && topicWords.some((word) => names.includes(word))) return true;
  const theirs = new Set([...names, ...byOthers.flatMap(searchWordsOf)]);
  return content.length > MOST_WORDS_FOR_OTHERS || content.some((word) => theirs.has(word) || !typed.has(word));
}
