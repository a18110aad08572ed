// The words by which a text is indexed and searched.

import { lazy } from '../core/lists';
import { fold } from '../mail/text';

/** Scripts that put no spaces between words. A change of script is the only boundary to be seen. */
const UNSPACED_RUN = /\p{sc=Han}+|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|\p{sc=Hangul}+|\p{sc=Thai}+/gu;

/** Takes in all of those scripts, and is far quicker to look for. */
const MAY_BE_UNSPACED = /[\u0E00-\u11FF\u2E80-\uFFFF]/;

/** Grammar and courtesies in English, German, Japanese and Chinese, and words that describe any mail. */
const COMMON = `a about after all also am an and any are as at be been before but by can could did do does for from get had has have
  how i if in into is it its just let like may me more much my need no not of on or our out please should so some than
  that the their them then there these they this to up us use was we were what when where which who why will with would
  you your s t d m ll re ve fw fwd hi hello dear thank thanks best regards ask asks asking asked want wants someone
  somebody anyone customer customers sender mail email message skill md txt
  aber als auch auf aus bei bitte danke das dass dem den der des die du ein eine einen einer es fur haben hallo hat ich
  ihr ihre im ist kann konnen mit nach nicht oder sich sie sind und uns von wenn wie wir zu zum zur
  です ます ませ せん まし した して しま すか でし ょう しょ くだ ださ さい いた たし いて につ つい から ので こと され いま
  てい おり りま ござ ざい あり する いる ある ない たい とき 場合 世話 願 您好 你好 谢谢 请问 我们 你们 可以 什么 客户`;
const stopWords = lazy(() => new Set(COMMON.split(/\s+/)));

/** Most words of a long text are repeats, and stemming is the slowest step. */
const stems = new Map<string, string>();

/** Enough to make "shipping" meet "ships", "policies" meet "policy" and "priced" meet "price". */
function stemOf(word: string): string {
  if (word.length < 4) return word;
  let stem = stems.get(word);
  if (stem === undefined) {
    if (/\d/.test(word)) return word;
    stem = word
      .replace(/ie[sd]$/, 'y')
      .replace(/(?<!s)s$/, '')
      .replace(/(?<=.{3})(ing|ed|e)$/, '')
      .replace(/(?<=.{2})(.)\1$/, '$1');
    stems.set(word, stem);
  }
  return stem;
}

function pairsOf(run: string): string[] {
  const letters = [...run];
  if (letters.length === 1) return /\p{sc=Hiragana}/u.test(run) ? [] : letters;
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}

/** Stems without case or accents, and pairs of characters in scripts without spaces. Common words are left out. */
export function searchWordsOf(text: string): string[] {
  const folded = fold(text);
  const runs = (MAY_BE_UNSPACED.test(folded) && folded.match(UNSPACED_RUN)) || [];
  const rest = runs.length > 0 ? folded.replace(UNSPACED_RUN, ' ') : folded;
  const spaced = rest.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const pairs = runs.flatMap(pairsOf);
  const isSearchable = (word: string): boolean => !stopWords().has(word);
  return [...spaced.filter(isSearchable).map(stemOf), ...pairs.filter(isSearchable)];
}
