/** Arabic, Ethiopic, Limbu, Coptic, Vai, Bamum, Chakma and Adlam, then the doubled, small and emoji forms. */
const QUESTION_MARKS = /[؟፧᥅⳺⳻꘏꛷\u{11143}\u{1e95f}\u037e⸮‽⁇⁈⁉︖﹖❓❔]\ufe0f?/gu;
/** Urdu, Devanagari, Armenian, Ethiopic, Burmese and Khmer. */
const FULL_STOPS = /[۔।॥։።။។]/g;
/** Greek asks with a semicolon. Two words in a row tell Greek from a formula. */
const GREEK = /[\u0386-\u03ce]{2} [\u0386-\u03ce]{2}|[\u0386-\u03ce]{3}/;
/** Armenian puts its mark inside the word that is asked about. */
const ARMENIAN_QUESTION = /՞/;

/** The same text, of the same length, with `?` and `.` in place of other scripts' marks. */
export function withLatinMarks(text: string): string {
  const marked = text.replace(QUESTION_MARKS, (mark) => '?'.repeat(mark.length)).replace(FULL_STOPS, '.');
  return GREEK.test(text) ? marked.replace(/;(?![-\w)])/g, '?') : marked;
}

/** In any script. The `?` in a link does not count. */
export function hasQuestionMark(text: string): boolean {
  return ARMENIAN_QUESTION.test(text) || /\?(?![\w=])|？/.test(withLatinMarks(text));
}
