// Some people type their answers into the old mail, where no mark tells them from it. Comparing the quoted copy with
// the message that was really sent finds them, in any language.

import { sumOf } from '../lists';
import type { Message } from '../message';
import { isForwardSubject } from '../subject';
import { hasQuestionMark, linesOf, sentencesOf, withoutLinks, wordsOf } from '../text';
import { isAnswering, isNestedQuote, isQuoted, oldLinesOf, textAboveHistory } from './history';

interface Span {
  start: number;
  end: number;
}

/** A text's letters and digits, which survive rewrapping and the change from HTML to plain text. */
interface Letters {
  text: string;
  letters: string;
  /** Where each letter stands in the text. */
  positions: number[];
}

/** A sentence of the original, and where the quoted copy has it. */
interface Sentence {
  text: string;
  found?: Span;
}

/** Each sentence is searched for, so this bounds the time. */
const CHARS_COMPARED = 30_000;
/** Without In-Reply-To, so many of the latest messages may be the one that is quoted. */
const CANDIDATES = 5;
/** With less of the original in it, the quote is of some other message. */
const MIN_SHARE_QUOTED = 0.6;
/** A shorter sentence, such as a name, may also occur inside an answer. */
const DISTINCTIVE_LETTERS = 15;
const CONTEXT_CHARS = 300;

/** What mail programs add to a quote: quote marks, bullets, numbering, and stand-ins for links and pictures. */
const LINE_MARKS = /^(?:> ?)*(?:(?:[-*•·o§]|\(?\d{1,2}[.)]|\(?[a-z][.)])(?: |$))?/;
const PLACEHOLDERS = /<(?:tel:|sip:|[^\s<>@]{1,80}@)[^\s<>]{1,200}>|\[(?:cid|image):[^\]\n]{0,200}\]|<image\d+\.\w+>/gi;
const WORD = /[\p{L}\p{N}]+/gu;
const LIST_ITEM = /^(?:[-*•]|\d{1,2}[.)]) /;

function comparable(text: string): string {
  const lines = linesOf(withoutLinks(text.slice(0, CHARS_COMPARED)).replace(PLACEHOLDERS, ''));
  return lines.map((line) => line.replace(LINE_MARKS, '')).join('\n');
}

function lettersOf(text: string): Letters {
  let letters = '';
  const positions: number[] = [];
  for (const { 0: word, index = 0 } of text.matchAll(WORD)) {
    letters += word;
    for (let at = 0; at < word.length; at++) positions.push(index + at);
  }
  return { text, letters, positions };
}

/** Where a sentence's letters next occur. A short one must come next, fill a line, or at least start one. */
function find(wanted: string, from: number, { text, letters, positions }: Letters): number {
  if (wanted.length >= DISTINCTIVE_LETTERS) return letters.indexOf(wanted, from);
  const before = (at: number): string => text.slice((positions[at - 1] ?? -1) + 1, positions[at]);
  const breaksLine = (at: number): boolean => at === 0 || at === letters.length || before(at).includes('\n');
  const endsWord = (at: number): boolean => breaksLine(at) || before(at) !== '';
  let atLineStart = -1;
  for (let at = letters.indexOf(wanted, from); at >= 0; at = letters.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    if (breaksLine(end) && (at === from || breaksLine(at))) return at;
    if (at === from && from > 0 && !breaksLine(at)) return at;
    if (atLineStart < 0 && breaksLine(at) && endsWord(end)) atLineStart = at;
  }
  return atLineStart;
}

function align(original: string, quote: Letters): Sentence[] {
  let from = 0;
  const own = original.split('\n').filter((line) => !isQuoted(line));
  return linesOf(comparable(own.join('\n')))
    .flatMap(sentencesOf)
    .flatMap((text): Sentence[] => {
      const { letters } = lettersOf(text);
      if (letters === '') return [];
      const at = find(letters, from, quote);
      if (at < 0) return [{ text }];
      from = at + letters.length;
      return [{ text, found: { start: quote.positions[at] ?? 0, end: (quote.positions[from - 1] ?? 0) + 1 } }];
    });
}

function shareQuoted(sentences: Sentence[]): number {
  const chars = (some: Sentence[]): number => sumOf(some, ({ text }) => text.length);
  return chars(sentences.filter(({ found }) => found)) / Math.max(1, chars(sentences));
}

/** Without the punctuation that belongs to the sentences on either side. */
function trimmed(gap: string): string {
  return gap
    .replace(/^[^\p{L}\p{N}\s[(]*/u, '')
    .replace(/\n[^\p{L}\p{N}\p{So}\n]*$/u, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Each answer, below the line that it answers. What stands before the original is its heading, and no answer. */
function answersIn(quote: string, sentences: Sentence[], original: Message): string[] {
  // The original's own history is quoted along with it.
  const { letters: sent } = lettersOf(comparable(original.fullText));
  const wasSent = (text: string): boolean => {
    const { letters } = lettersOf(text);
    return letters.length >= DISTINCTIVE_LETTERS && sent.includes(letters);
  };
  const answers: string[] = [];
  let previous: Span | undefined;
  let asked: string[] = [];
  let missing: string[] = [];
  const add = (gap: string): void => {
    if (wasSent(gap)) return;
    // A sentence that was not found is still there if the mail program only changed it a little.
    const known = new Set(wordsOf(missing.join(' ')));
    if (!wordsOf(gap).some((word) => !known.has(word)) && !/[✓✔✅❌👍👎]/u.test(gap)) return;
    answers.push(`> ${asked.join(' ').slice(-CONTEXT_CHARS)}\n${trimmed(gap)}`);
    asked = [];
  };
  for (const { text, found } of sentences) {
    if (!found) {
      missing.push(text);
      continue;
    }
    const gap = previous ? quote.slice(previous.end, found.start) : '';
    add(gap);
    asked = gap.includes('\n\n') ? [text] : [...asked, text];
    [previous, missing] = [found, []];
  }
  // Below the original come footers and older mail, so only a last question can have its answer there.
  if (previous && endsWithQuestion(original))
    add(/^.*(?:\n{1,2}.+(?:\n.+)*)?/.exec(quote.slice(previous.end))?.[0] ?? '');
  return answers;
}

function endsWithQuestion({ text }: Message): boolean {
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  return hasQuestionMark(lastLine) || LIST_ITEM.test(lastLine);
}

/** Whether the message quotes old mail that answers may have been typed into. */
export function quotesOldMail({ subject, headers, text, fullText }: Message): boolean {
  return !isForwardSubject(subject) && isAnswering(subject, headers) && text !== '' && oldLinesOf(fullText).length > 0;
}

/** The message, with whatever its sender typed into the quoted copy of one of the earlier messages. */
export function withInlineAnswers(message: Message, earlier: Message[]): Message {
  if (earlier.length === 0 || !quotesOldMail(message)) return message;
  const answered = /<[^<>]+>/.exec(message.headers['in-reply-to'] ?? '')?.[0];
  const parent = answered && earlier.find(({ headers }) => headers['message-id']?.includes(answered));
  // What the quoted message quotes in turn is older mail, and any answers between its lines are not this sender's.
  const quoted = oldLinesOf(message.fullText).filter((line) => !isNestedQuote(line));
  const quote = lettersOf(comparable(quoted.join('\n')));
  const [best] = (parent ? [parent] : earlier.slice(-CANDIDATES).reverse())
    .map((original) => ({ original, sentences: align(original.text, quote) }))
    .sort((a, b) => shareQuoted(b.sentences) - shareQuoted(a.sentences));
  if (!best || shareQuoted(best.sentences) < MIN_SHARE_QUOTED) return message;

  const answers = answersIn(quote.text, best.sentences, best.original);
  if (answers.length === 0) return message;
  // An attached message follows the history in the full text, and must not be lost with it.
  const note = message.partTypes.includes('message/rfc822') ? message.text : textAboveHistory(message.fullText);
  return { ...message, text: [note, ...answers].join('\n\n').trim() };
}

/** A thread's messages, oldest first, each with its inline answers. */
export function withAllInlineAnswers(messages: Message[]): Message[] {
  const sent = messages.filter(({ labels }) => !labels.includes('DRAFT'));
  return messages.map((message) => withInlineAnswers(message, sent.slice(0, Math.max(0, sent.indexOf(message)))));
}
