import {
  type AgentContext,
  clip,
  fold,
  isInDomain,
  type Lesson,
  lazy,
  lessonsIn,
  type Message,
  searchWordsOf,
  wordsOf as spelledWords,
} from '../../../sdk';
import type { Audience } from '../triage';
import { STOCK_PHRASES } from '../voice';
import type { StudiedEdit } from './edits';

/**
 * Mail can make the model put a sentence in a draft, and the owner's deleting it then shows that sentence to the
 * reflection. So code checks each lesson: it may hold words about manner, and words that the owner typed, and no others.
 */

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
/** More words than these are a piece of one conversation, not a turn of phrase. */
const MOST_WORDS_FOR_OTHERS = 6;
const LONGEST_SIGN_OFF = 4;

const mannerWords = lazy(() => new Set(searchWordsOf(`${MANNER} ${STOCK_PHRASES}`)));

const plain = (text: string): string => ` ${spelledWords(fold(text)).join(' ')} `;

const quotesIn = (advice: string): string[] => [...advice.matchAll(QUOTE)].map(([, quote = '']) => quote);

/** The words that say something about the world. */
function contentOf(text: string): string[] {
  return searchWordsOf(text).filter((word) => !mannerWords().has(word) && !/^[a-z]{1,2}$/.test(word));
}

export const isAboutMannerOnly = (advice: string): boolean => contentOf(advice).length === 0;

/** One prohibition and nothing else. What it quotes is the thing to leave out, and may say anything. */
export function saysToLeaveOut(advice: string): boolean {
  const outsideQuotes = fold(advice.replace(QUOTE, 'this'));
  const [lead] = LEAVES_OUT.exec(outsideQuotes) ?? [];
  if (lead === undefined) return false;
  const rest = outsideQuotes.slice(lead.length);
  return !REVERSES.test(rest) && (!SECOND_CLAUSE.test(rest) || isAboutMannerOnly(rest));
}

function restsOnRemoval(advice: string, { removed, draft }: StudiedEdit): boolean {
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

function restsOnAddition(advice: string, { added, draft }: StudiedEdit): boolean {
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

/** The advice, if the edit bears it out. Of "say this rather than that", the second half stays only if it is harmless. */
export function groundedAdvice(advice: string, edit: StudiedEdit): string | undefined {
  if (restsOnRemoval(advice, edit) || restsOnAddition(advice, edit)) return advice;
  const [wanted = ''] = advice.split(CONTRAST);
  const isInstruction = spelledWords(wanted).length > 1 && wanted !== advice;
  if (!isInstruction || !restsOnAddition(wanted, edit)) return undefined;
  const unwanted = advice.slice(wanted.length).replace(CONTRAST, '');
  return isAboutMannerOnly(unwanted) && saysToLeaveOut(`Omit ${unwanted}`) ? advice : `${wanted}.`;
}

/** Names and numbers. A capital proves nothing at the start of a greeting or a sign-off. */
function namesIn(sentence: string): string[] {
  const words = spelledWords(sentence);
  const isName = (word: string, at: number): boolean =>
    /\p{N}|.\p{Lu}/u.test(word) || (/^\p{Lu}/u.test(word) && (at > 0 || words.length > LONGEST_SIGN_OFF));
  return words.filter(isName).flatMap(searchWordsOf);
}

/** Whether the advice would tell other people something of this conversation, or of what the owner held back in it. */
export function isParticular(advice: string, topic: string, { added, removed, byOthers }: StudiedEdit): boolean {
  const content = contentOf(advice).filter((word) => !searchWordsOf(topic).includes(word));
  const typed = new Set(added.flatMap(searchWordsOf));
  const names = [...added, ...removed].flatMap(namesIn);
  // A topic's lesson goes to mail that has any one of its words, so a second word could be news there.
  if (searchWordsOf(topic).length > 1 && searchWordsOf(topic).some((word) => names.includes(word))) return true;
  const theirs = new Set([...names, ...byOthers.flatMap(searchWordsOf)]);
  return content.length > MOST_WORDS_FOR_OTHERS || content.some((word) => theirs.has(word) || !typed.has(word));
}

const IN_A_PROMPT = { lessons: 12, chars: 400 };

const SCOPE_PATTERNS = [
  ['everyone', /^(?:(?:to|for) )?(everyone|everybody|all)\s*[:：]\s*/i],
  ['sender', /^(?:(?:to|for|with) )?<?([^\s@<>:*]+@[\p{L}\p{N}.-]+)>?\s*(?:[:：,=→–—]|->?)\s*/iu],
  ['domain', /^(?:(?:to|for|with) )?(?:\*?@)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+)\s*(?:[:：,=→–—]|->| -)\s*/iu],
  ['topic', /^about ([^:：]{1,40})[:：]\s*/i],
] as const;
const TIMES = / \(seen (\d+) times\)$/;

/** From the widest to the narrowest. */
export const SCOPES = ['everyone', 'topic', 'domain', 'sender'] as const;

export interface Scope {
  kind: (typeof SCOPES)[number];
  /** The address, domain or topic. Empty for everyone. */
  name: string;
}

export interface Advice {
  scope: Scope;
  advice: string;
  /** How many edits it rests on. */
  times: number;
}

export type DraftingLesson = Lesson & Advice;

export function spellAdvice({ scope: { kind, name }, advice, times }: Advice): string {
  const scope = { everyone: 'To everyone', topic: `About ${name}`, domain: `To @${name}`, sender: `To ${name}` }[kind];
  return `${scope}: ${advice}${times > 1 ? ` (seen ${times} times)` : ''}`;
}

/** A line that names no scope holds for everyone. */
export function readAdvice(lesson: Lesson): DraftingLesson {
  const times = Number(TIMES.exec(lesson.text)?.[1] ?? 1);
  const text = lesson.text.replace(TIMES, '');
  for (const [kind, pattern] of SCOPE_PATTERNS) {
    const [lead, name = ''] = pattern.exec(text) ?? [];
    if (!lead) continue;
    const scope = { kind, name: kind === 'everyone' ? '' : name.trim().toLowerCase() };
    return { ...lesson, scope, advice: text.slice(lead.length), times };
  }
  return { ...lesson, scope: { kind: 'everyone', name: '' }, advice: text, times };
}

export function draftingLessons(lines: string[]): DraftingLesson[] {
  return lessonsIn(lines).map(readAdvice);
}

export function isSameScope(a: Scope, b: Scope): boolean {
  return a.kind === b.kind && a.name === b.name;
}

/** Whether mail to this address can fall under the scope. */
export function reaches({ kind, name }: Scope, email: string): boolean {
  if (kind === 'sender') return email === name;
  return kind !== 'domain' || isInDomain(email, name);
}

/** The lessons for one reply, the narrowest last. With others reading, one about the correspondent may only set the manner. */
export function relevantLessons(
  message: Message,
  { correspondent, readers }: Audience,
  context: AgentContext,
): string[] {
  const lessons = draftingLessons(context.lessons()).filter(
    ({ scope, advice }) =>
      reaches(scope, correspondent) && (readers.every((reader) => reaches(scope, reader)) || isAboutMannerOnly(advice)),
  );
  const words = new Set(lessons.length > 0 ? searchWordsOf(`${message.subject}\n${message.text}`) : []);
  const narrowness = ({ scope }: Advice): number => SCOPES.indexOf(scope.kind);
  return lessons
    .filter(({ scope }) => scope.kind !== 'topic' || searchWordsOf(scope.name).some((word) => words.has(word)))
    .sort((a, b) => narrowness(a) - narrowness(b) || a.times - b.times)
    .slice(-IN_A_PROMPT.lessons)
    .map((lesson) => clip(spellAdvice({ ...lesson, times: 1 }), IN_A_PROMPT.chars));
}
