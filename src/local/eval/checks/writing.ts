import { findFacts, supportIn } from '../../../mail/facts';
import { languageOf } from '../../../mail/language';
import type { Writing } from '../outcomes';
import { GAP } from './questions';

/** It finds the words of Japanese and Chinese too, which have no spaces. */
function countWords(text: string): number {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(text);
  return [...segments].filter(({ isWordLike }) => isWordLike).length;
}

/** `languages` are those that would be right, and `source` is everything that the writer could have known. */
export function checkWriting(text: string, languages: (string | undefined)[], source: string): Writing {
  // Quoted questions are the sender's words, and gaps are notes to the owner.
  const language = languageOf(text.replace(/^>.*$/gm, '').replace(GAP, ''));
  // Mail programs wrap lines in the middle of a date.
  const isSupported = supportIn(`${source}\n\n${source.replace(/(?<=\S) *\n(?=\S)/g, ' ')}`);
  return {
    text,
    words: countWords(text),
    rightLanguage: language && languages.some(Boolean) ? languages.includes(language) : null,
    unsupportedFacts: findFacts(text).flatMap((fact) => (isSupported(fact) ? [] : [fact.text])),
  };
}

/** A draft without the original that is quoted at its end. */
export function withoutQuotedOriginal(draft: string): string {
  return draft.replace(/\n.* wrote:(?:\n>.*)*\s*$/, '').trim();
}
