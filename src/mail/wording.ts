/** Patterns for folded text, so they are written in lower case and without accents. */
export type Cues = readonly RegExp[];

/** Normalising takes quadratic time on a pile of accents, which no language has a use for. */
export function normalized(text: string, form: 'NFC' | 'NFKD'): string {
  return text.replace(/[\p{M}\uff9e\uff9f]{8,}/gu, '').normalize(form);
}

/** Lower case, single spaces, plain apostrophes and no accents: `\b` then works in every Latin-script language. */
export function fold(text: string): string {
  return normalized(text, 'NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/ß/g, 'ss')
    .replace(/[‘’`]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

export function hasCue(folded: string, cues: Cues): boolean {
  return cues.some((cue) => cue.test(folded));
}

export function countCues(folded: string, cues: Cues): number {
  return cues.filter((cue) => cue.test(folded)).length;
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Punctuation that ends the sentence rather than the link stays. */
export function withoutLinks(text: string): string {
  return text.replace(/[<[(]?(?:https?:\/\/|www\.|mailto:)[!-~]{0,2000}[\w/=#%&-][>\])]?/gi, '');
}
