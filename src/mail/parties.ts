// Who has seen which messages of a thread, so that a draft's prompt holds nothing that its readers may not see.

import { takesNoReplies } from './automation';
import type { Address, Message } from './message';
import { normalized } from './text';

/** So many words in a row are a quotation, not a coincidence. */
const QUOTED_RUN = 4;
/** A reply quotes no more than this of the message that it answers. */
const QUOTED_CHARS = 100_000;
const MAX_QUOTING_MESSAGES = 5;
/** More runs than this that differ in a single word are guesses at that word. */
const MAX_VARIANTS = 5;
const LEFT_OUT = '[…]';
/** Scripts that put no spaces between words are compared letter by letter. */
const UNSPACED = String.raw`[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]`;
const WORD = new RegExp(String.raw`${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`, 'gu');

export function emailsOf(addresses: Address[]): string[] {
  return addresses.map(({ email }) => email);
}

/** Whether all these readers sent or received the message, so that a draft to them may draw on it. */
export function allTookPart(readers: string[], { from, to, cc }: Message, alsoParty: Address[] = []): boolean {
  const parties = emailsOf([from, ...to, ...cc, ...alsoParty]);
  return readers.every((reader) => parties.includes(reader));
}

/**
 * Whoever filled in a form is named only in its Reply-To. On other mail that header shows no reader:
 * a colleague may set it to the customer on a note about them.
 */
function formFillersOf({ from, to, replyTo, headers }: Message): Address[] {
  const isFromMachine = takesNoReplies(from.email) || emailsOf(to).includes(from.email);
  return !('in-reply-to' in headers) && isFromMachine ? replyTo : [];
}

function wordsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index = 0 }) => ({
    word: normalized(word, 'NFC').toLowerCase(),
    start: index,
    end: index + word.length,
  }));
}

/** The run of words that starts at each word. */
function runsIn(words: { word: string }[]): string[] {
  return words.slice(QUOTED_RUN - 1).map((_, at) =>
    words
      .slice(at, at + QUOTED_RUN)
      .map(({ word }) => word)
      .join(' '),
  );
}

/** A sender who lists "our floor is 1", "our floor is 2" and so on must not learn from the prompt which one is true. */
function withoutGuesses(runs: string[]): Set<string> {
  const blanked = (run: string): string[] =>
    run.split(' ').map((_, blank, words) => words.map((word, at) => (at === blank ? '*' : word)).join(' '));
  const distinct = [...new Set(runs)].map((run) => ({ run, patterns: blanked(run) }));
  const variants = new Map<string, number>();
  for (const pattern of distinct.flatMap(({ patterns }) => patterns)) {
    variants.set(pattern, (variants.get(pattern) ?? 0) + 1);
  }
  const isRare = (pattern: string): boolean => (variants.get(pattern) ?? 0) <= MAX_VARIANTS;
  return new Set(distinct.filter(({ patterns }) => patterns.every(isRare)).map(({ run }) => run));
}

/** The stretches of a text that stand in the quoted runs, with a mark wherever something is left out. */
function quotedPart(text: string, quoted: Set<string>): string {
  const words = wordsIn(text);
  const isQuoted = words.map(() => false);
  runsIn(words).forEach((run, at) => {
    if (quoted.has(run)) isQuoted.fill(true, at, at + QUOTED_RUN);
  });
  if (!isQuoted.includes(true)) return '';
  const pieces = words.map(({ start, end }, at) => {
    if (!isQuoted[at]) return at === 0 || isQuoted[at - 1] ? `${LEFT_OUT} ` : '';
    const toNextWord = text.slice(start, words[at + 1]?.start);
    if (isQuoted[at + 1]) return toNextWord;
    return `${text.slice(start, end)}${/^[.!?。！？؟]/.exec(text.slice(end, end + 1))?.[0] ?? ''} `;
  });
  return pieces.join('').trim();
}

/**
 * What all these readers have seen of the messages before the one being answered. A thread also holds the owner's
 * asides to colleagues, and what was said before someone joined. Of such a message only the words that were quoted
 * to the readers are kept, without its subject or attachments. A list's headers count for nothing: anyone can type them.
 */
export function visibleTo(readers: string[], earlier: Message[], answered: Message): Message[] {
  const seen = earlier.filter((message) => allTookPart(readers, message, formFillersOf(message)));
  if (seen.length === earlier.length) return earlier;

  const shown = [...seen.slice(-MAX_QUOTING_MESSAGES), answered].map(({ fullText }) => fullText.slice(0, QUOTED_CHARS));
  const quoted = withoutGuesses(shown.flatMap((text) => runsIn(wordsIn(text))));
  const lowerCase = shown.join('\n').toLowerCase();
  const isNamed = (name: string): boolean => name !== '' && lowerCase.includes(name.toLowerCase());

  return earlier.flatMap((message) => {
    if (seen.includes(message)) return [message];
    const text = quotedPart(message.text, quoted);
    if (text === '') return [];
    const { from, labels } = message;
    const isAuthorKnown = labels.includes('SENT') || from.email === answered.from.email || isNamed(from.email);
    const author = isAuthorKnown ? from : { name: isNamed(from.name) ? from.name : 'Someone', email: '' };
    const unseen = { attachments: [], partTypes: [], links: undefined, structuredData: undefined };
    return [{ ...message, ...unseen, from: author, subject: answered.subject, text, fullText: text }];
  });
}
