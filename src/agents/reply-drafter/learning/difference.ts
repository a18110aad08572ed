import { essence } from '../../../core/fingerprint';
import { last } from '../../../core/lists';
import { wordsOf } from '../../../knowledge/retrieval/words';
import { htmlToText } from '../../../mail/html';
import type { Address, Owner } from '../../../mail/message';
import { isQuoted } from '../../../mail/quotes/passages';
import { linesOf, sentencesOf } from '../../../mail/sentences';
import { fold } from '../../../mail/wording';

const DEVICE_SIGNATURE =
  /^(?:sent from my|get outlook for|von meinem .{1,30} gesendet|envoye de mon|enviado desde mi)\b/;
/** Gmail's plain text repeats the target of every link. */
const LINK_TARGET = /<(?:https?:|mailto:|tel:)[^<>\s]*>/g;
const TOKEN = /[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}\p{N}])+/gu;
/** So many words in a row are borrowed, not a coincidence. */
const BORROWED_RUN = 4;
const RETOLD = { words: 3, share: 0.6 };

interface Difference {
  added: string[];
  removed: string[];
}

export interface StudiedEdit extends Difference {
  id: string;
  correspondent: Address;
  /** These two are for checking the lessons. The model never sees them. */
  draft: string;
  byOthers: string[];
}

/** The text without quoted lines and without a signature. */
export function bodyOf(text: string, { identities }: Owner): string {
  const signatures = identities.map(({ signatureHtml }) => essence(htmlToText(signatureHtml)));
  const isSignature = (line: string): boolean =>
    /^[-_ ]*$/.test(line) ||
    DEVICE_SIGNATURE.test(fold(line)) ||
    (essence(line) !== '' && signatures.some((signature) => signature.includes(essence(line))));
  const lines = linesOf(text.replace(LINK_TARGET, '')).map((line) => (isQuoted(line) ? '' : line));
  const body = lines.includes('--') ? lines.slice(0, lines.lastIndexOf('--')) : lines;
  while (body.length > 0 && isSignature(last(body) ?? '')) body.pop();
  return body.join('\n');
}

const unwrapped = (text: string): string => text.normalize('NFKC').replace(/[\s*]+/g, '');

export function isSameText(a: string, b: string): boolean {
  return unwrapped(a) === unwrapped(b);
}

function sentencesOnlyIn(text: string, other: string): string[] {
  const known = unwrapped(other);
  return sentencesOf(text).filter((sentence) => !known.includes(unwrapped(sentence)));
}

function runsOf(text: string): { words: string; start: number; end: number }[] {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: word, index = 0 }) => ({ word: word.toLowerCase(), index }));
  return tokens.slice(BORROWED_RUN - 1).map((final, at) => {
    const run = tokens.slice(at, at + BORROWED_RUN);
    const words = run.map(({ word }) => word).join(' ');
    return { words, start: run[0]?.index ?? 0, end: final.index + final.word.length };
  });
}

/** Puts … for every run of words that also stands in one of the sources. */
function withoutBorrowings(sentences: string[], sources: string[]): string[] {
  const borrowed = new Set(sources.flatMap(runsOf).map(({ words }) => words));
  return sentences
    .map((sentence) => {
      const units = sentence.split('');
      for (const { words, start, end } of runsOf(sentence)) if (borrowed.has(words)) units.fill('…', start, end);
      return units.join('').replace(/…+(?: …+)*/g, '…');
    })
    .filter((sentence) => essence(sentence) !== '');
}

/**
 * What the owner typed and what they struck out. Our draft may echo or retell the mail that it answers, so whatever
 * comes from others is left out, and so are the words of ours that the owner merely left standing.
 */
export function ownersChanges(draft: string, sent: string, byOthers: string[]): Difference {
  const theirWords = new Set(byOthers.flatMap(wordsOf));
  const isRetold = (sentence: string): boolean => {
    const words = wordsOf(sentence);
    const theirs = words.filter((word) => theirWords.has(word)).length;
    return theirs >= RETOLD.words && theirs >= RETOLD.share * words.length;
  };
  const struckOut = sentencesOnlyIn(draft, sent).filter((sentence) => !isRetold(sentence));
  return {
    added: withoutBorrowings(sentencesOnlyIn(sent, draft), [draft, ...byOthers]),
    removed: withoutBorrowings(struckOut, [sent, ...byOthers]),
  };
}
