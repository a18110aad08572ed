const GAP = '\n[…]\n';
const SHARE_OF_START = 0.7;
const LONG_URL_CHARS = 60;

/** At most `maxChars` long, the closing … included. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return maxChars < 1 ? '' : `${startOf(text, maxChars - 1)}…`;
}

/** Fits text into a prompt. What must be cut comes out of the middle, because asks often come last. */
export function condense(text: string, maxChars: number): string {
  const dense = text
    .replace(/https?:\/\/[^\s<>"()[\]]+/gi, shortenUrl)
    .replace(/[-=_*~#+•·─━═—]{4,}/g, '---')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/^---$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  if (dense.length <= maxChars) return dense;
  const room = maxChars - GAP.length;
  if (room < 4 * GAP.length) return clip(dense, maxChars);
  const start = startOf(dense, Math.floor(room * SHARE_OF_START));
  return start.trimEnd() + GAP + endOf(dense, room - start.length).trimStart();
}

function shortenUrl(url: string): string {
  if (url.length <= LONG_URL_CHARS) return url;
  const authority = url.split(/[/?#]/, 3)[2] ?? '';
  return `[link: ${clip(authority.slice(authority.lastIndexOf('@') + 1), LONG_URL_CHARS)}]`;
}

function startOf(text: string, chars: number): string {
  return text.slice(0, chars).replace(/[\ud800-\udbff]$/, '');
}

function endOf(text: string, chars: number): string {
  return text.slice(-chars).replace(/^[\udc00-\udfff]/, '');
}
