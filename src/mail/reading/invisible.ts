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
export function dropInvisible(text: string): string {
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
