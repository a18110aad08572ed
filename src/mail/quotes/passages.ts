import { attributionAt, splitOffAttribution } from './attribution';
import { isForwardMarker } from './forwarded';
import { isBanner, startsHeaderBlock } from './header-block';

/** A quote's lines are marked with ">". History and forwarded text are unmarked, so they run to the end. */
export interface Passage {
  kind: 'own' | 'quote' | 'history' | 'forwarded';
  /** The attribution above a quote. */
  intro: string[];
  lines: string[];
}

/** Not ">From", which is how mailbox files escape a line, and not ">5%" or ">:(". */
const QUOTED = /^[ \t]{0,4}>(?!From |=? ?\d+(?:%|$)|[:.][(<])/;
/** Some people set their program to quote with "|" or with the writer's initials. */
const CUSTOM_MARK = /^ {0,4}(?:[|:)}%]|\p{L}{1,10}>)/u;
const WRAP_COLUMNS = { min: 66, max: 82 };
const SHORT_ANSWER = /^(?:yes|yep|no|nope|ok|okay|sure|done|agreed|fine|ja|nein|oui|non|s[ií])(?:$|[,.!])/i;

export function passagesOf(text: string, isReply: boolean): Passage[] {
  const lines = text.split('\n').flatMap(splitOffAttribution);
  const passages: Passage[] = [];
  const add = (kind: Passage['kind'], line: string): void => {
    const last = passages[passages.length - 1];
    if (last && (last.kind === kind || line === '')) last.lines.push(line);
    else passages.push({ kind, intro: [], lines: [line] });
  };
  const endWith = (kind: Passage['kind'], at: number): Passage[] => [
    ...passages,
    { kind, intro: [], lines: lines.slice(at) },
  ];

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const inQuote = passages[passages.length - 1]?.kind === 'quote';
    // Apple Mail quotes what it forwards, marker and all.
    if (isForwardMarker(inQuote ? line : line.replace(/^> ?/, ''))) return endWith('forwarded', at);
    const banner = isBanner(line);
    if (!banner && (isQuoted(line) || (inQuote && isSpill(lines, at)))) {
      add('quote', line);
      continue;
    }
    const intro = banner ? { lineCount: 1, isCertain: true } : attributionAt(lines, at);
    if (intro && !banner && passages.length < 2) unifyMarks(lines, at + intro.lineCount);
    if (intro && quoteFollows(lines, at + intro.lineCount)) {
      passages.push({ kind: 'quote', intro: lines.slice(at, at + intro.lineCount), lines: [] });
      at += intro.lineCount - 1;
    } else if (intro?.isCertain || startsHeaderBlock(lines, at, isReply)) return endWith('history', at);
    else add('own', line);
  }
  return passages;
}

export function isQuoted(line = ''): boolean {
  return QUOTED.test(line);
}

function quoteFollows(lines: string[], at: number): boolean {
  return isQuoted(lines[at] || lines[at + 1]);
}

function unifyMarks(lines: string[], start: number): void {
  const [first = '', second = ''] = lines.slice(start, start + 4).filter(Boolean);
  const mark = CUSTOM_MARK.exec(first)?.[0];
  if (!mark || !second.startsWith(mark)) return;
  lines.forEach((line, at) => {
    if (at >= start && line.startsWith(mark)) lines[at] = `>${line.slice(mark.length)}`;
  });
}

/** The end of a long quoted line that a mail program wrapped without repeating the mark. */
function isSpill(lines: string[], at: number): boolean {
  const [above = '', line = '', below] = lines.slice(at - 1, at + 2);
  const [word = ''] = line.split(' ', 1);
  const wasFull = above.length + word.length >= WRAP_COLUMNS.min && above.length <= WRAP_COLUMNS.max;
  if (!isQuoted(above) || !isQuoted(below) || !wasFull || /[.?!:]$/.test(above)) return false;
  return !SHORT_ANSWER.test(line) && (/^\p{Ll}/u.test(line) || word === line);
}
