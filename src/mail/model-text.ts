const ADDRESS = /\b(?:[a-z][a-z\d+.-]{1,20}:\/\/|www\.|mailto:)[^\s<>"]*[^\s<>".,;:!?)]/gi;
const BARE_DOMAIN = /([\p{L}\d])\.(?=[a-z]{2})/gu;
const WORD_JOINER = '\u2060';

/** Mail clients turn whatever looks like an address into a link, and no link may come from a model's words. */
export function unlinked(text: string): string {
  return text.replace(ADDRESS, '[link]').replace(BARE_DOMAIN, `$1${WORD_JOINER}.`);
}
