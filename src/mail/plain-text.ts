const NEVER_SEEN =
  /(?![\t\n\r])\p{Cc}|[\u00ad\u115f\u1160\u180e\u200b\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0]|\u034f/gu;
const BLANKS = /[\u00a0\u2007\u2800]/g;
/** The flags of England, Scotland and Wales are the only honest use of tag characters. */
const FLAG_OR_TAG = /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})|[\u{e0000}-\u{e007f}]/gu;
const STACKED_SELECTORS = /(\p{Variation_Selector})\p{Variation_Selector}+/gu;
const JOINERS = /(?:\u200c|\u200d)+/g;
const DIRECTION_MARKS = /[\u200e\u200f]+/g;
const JOINABLE = /(?![\p{sc=Latin}\p{sc=Cyrillic}])[\p{L}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}]/u;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

/** Removes what pads a preview or smuggles text past the reader. Joiners stay where emoji and scripts need them. */
function dropInvisible(text: string): string {
  if (!/[^\t\n\r -~]/.test(text)) return text;
  return text
    .replace(NEVER_SEEN, '')
    .replace(BLANKS, ' ')
    .replace(FLAG_OR_TAG, '$1')
    .replace(JOINERS, keepOneAfter(JOINABLE))
    .replace(DIRECTION_MARKS, keepOneAfter(RIGHT_TO_LEFT))
    .replace(STACKED_SELECTORS, '$1');
}

function keepOneAfter(needsIt: RegExp): (run: string, at: number, text: string) => string {
  return (run, at, text) => {
    const previous = [...text.slice(at < 2 ? 0 : at - 2, at)].pop() ?? '';
    return needsIt.test(previous) ? run.charAt(0) : '';
  };
}

/** For a subject or a name. */
export function visibleLine(text: string): string {
  return dropInvisible(text)
    .replace(/\s+/g, (space) => (space === '\u3000' ? space : ' '))
    .trim();
}

/** Visible characters only, LF line ends, no trailing space, and at most one blank line in a row. */
export function tidy(text: string): string {
  return dropInvisible(text)
    .split(/\r\n?|[\n\u2028\u2029]/)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n\n\n+/g, '\n\n')
    .trim();
}

/** Undoes format=flowed (RFC 3676): a line that ends in a space goes on in the next of the same quote depth. */
export function unflow(text: string, deletesSpace: boolean): string {
  const lines: string[] = [];
  let flowingMarks: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const marks = /^>*/.exec(line)?.[0] ?? '';
    const content = line.slice(marks.length).replace(/^ /, '');
    const isSignatureMark = content === '-- ';
    const flows = content.endsWith(' ') && !isSignatureMark;
    const words = flows && deletesSpace ? content.slice(0, -1) : content;
    if (marks === flowingMarks && content !== '' && !isSignatureMark) lines[lines.length - 1] += words;
    else lines.push(marks ? `${marks} ${words}` : words);
    flowingMarks = flows ? marks : undefined;
  }
  return lines.join('\n');
}
