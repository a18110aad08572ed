import type { DriveFile } from '../core/ports/platform';

export const MAX_DOCUMENT_CHARS = 500_000;
export const IMAGE = '[image]';

function unescapeMarkdown(text: string): string {
  return text.replace(/\\([!-/:-@[-`{-~])/g, '$1').replace(/&nbsp;/g, ' ');
}

/** All that a file says, with one kind of line break and without the escapes that Docs adds. */
export function wholeText(text: string, kind: DriveFile['kind']): string {
  const plain = text.replace(/\r\n?/g, '\n').replace(/[\0\u200B\uFEFF]/g, '');
  return kind === 'document' ? unescapeMarkdown(plain) : plain;
}

/** Lines keep their numbers. One character over the limit is kept, to show that there was more. */
export function tidyDocument(text: string, kind: DriveFile['kind']): string {
  return wholeText(text, kind)
    .replace(/^\[[^\]\n]*\]: *<?data:.*$/gm, '')
    .replace(/!\[[^[\]\n]{0,500}\](\[image\d+\]|\(data:[^()\n]*\))/g, IMAGE)
    .replace(/data:image\/[\w.+-]+;base64,[\w+/=]+/g, IMAGE)
    .slice(0, MAX_DOCUMENT_CHARS + 1);
}

/** Google Docs may escape the marks, or turn the dashes into one long dash. */
const COMMENT = /\\?<\\?!(?:\\?-\\?-|[–—])(?:(?!<\\?!)[\s\S]){0,20000}?(?:-\\?-|[–—])\\?>/g;

/** Notes between `<!--` and `-->` are for the owner. Their line breaks stay, so that errors name the right line. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT, (note) => note.replace(/.+/g, ''));
}

/** Undoes what a word processor does to code: escapes, automatic links and fixed spaces. */
export function asTyped(code: string): string {
  return unescapeMarkdown(code)
    .replace(/\[([^[\]\n]+)\]\((?:mailto:|https?:)[^)[\s]*\)/g, '$1')
    .replace(/[\u00A0\u202F\u3000]/g, ' ');
}

const QUOTED =
  /(?<![\p{L}\p{N}])(?:"[^"\n]*"|'[^'\n]*'|["“”„]([^"“”\n]*)["“”]|['‘’‚]((?:[^'‘’\n]|’(?=\p{L}))*)['‘’])/gu;

/** Curly quotes around a string become straight; an apostrophe inside it stays. */
export function straightenQuotes(code: string): string {
  return code.replace(QUOTED, (whole, double?: string, single?: string) => {
    const inner = double ?? single;
    return inner === undefined ? whole : JSON.stringify(inner);
  });
}

export function squeezeBlankLines(text: string): string {
  return text.replace(/\n(?:[ \t]*\n){2,}/g, '\n\n').trim();
}
