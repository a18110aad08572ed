// Bytes to text, for files that do not say how they are encoded.

import { bytesFrom, charactersOf, decodeWindows1252, fromUtf8 } from '../../mail/bytes';

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Text may have a stray control character, or be padded with a run of zeros, but no more. */
export function isBinary(text: string): boolean {
  const start = text.slice(0, 4000);
  return (start.match(/\0+|[^\P{Cc}\s]/gu)?.length ?? 0) > Math.max(2, start.replace(/\0/g, '').length / 50);
}

/** Undefined for a charset that is not known. */
export type DecodeAs = (bytes: Uint8Array, charset: string) => string | undefined;

/**
 * Without its byte-order mark or stray zeros. Undefined if the encoding cannot be told. Any but UTF-8, UTF-16 and
 * Windows-1252 needs `decodeAs`.
 */
export function decodeText(bytes: Uint8Array, decodeAs?: DecodeAs): string | undefined {
  const text = (decodeUtf16(bytes) ?? decodeUtf8(bytes) ?? decodeLegacy(bytes, decodeAs))?.replace(/^\uFEFF/, '');
  if (!text?.includes('\0')) return text;
  return isBinary(text) ? undefined : text.replace(/\0/g, '') || undefined;
}

/** A stray byte or two does not make it another encoding. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  const text = fromUtf8(bytes);
  if (!text.includes('\uFFFD')) return text;
  const intact = text.replace(/[\p{ASCII}\uFFFD]+/gu, '').length;
  return intact > 4 * text.replace(/[^\uFFFD]+/g, '').length ? text : undefined;
}

/** Without a byte-order mark, the zero half of the first two Latin letters gives the order away. */
function decodeUtf16(bytes: Uint8Array): string | undefined {
  const [first, second, third, fourth] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || (second === 0 && !fourth);
  if (!littleEndian && !((first === 0xfe && second === 0xff) || (first === 0 && !third))) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return charactersOf(new Uint16Array(bytes.length >> 1).map((_, at) => view.getUint16(2 * at, littleEndian)));
}

// Encodings from before Unicode. A pattern for bytes sees each as the character that it is in Latin-1.

/** How much is looked at, from the first byte that is not ASCII. */
const SAMPLE_BYTES = 20_000;
/** Fewer fit a wrong encoding by chance. */
const FEWEST_LETTERS = 7;

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** The matches for each character that is not ASCII. */
const shareOf = (pattern: RegExp, text: string): number => countOf(pattern, text) / countOf(/\P{ASCII}/gu, text);

/** Long runs of accented letters or, for Shift JIS, pairs that open with a rare sign. */
const OTHER_SCRIPT = /(?:([\x80-\xff])(?!\1)){6}|[\x81-\x83\x88-\x90][@-\xfc][\x81-\x99][@-\xfc]/;
/** Western text has such runs too, as in "½×¾", but they are never most of what is not ASCII. */
const SHORT_RUN =
  /([¡-ÿ])(?!\1)[¡-ÿ]{2,}|(?:[¤-¹][@-~¡-ÿ]){2,}|(?<![A-Za-z\x80-\xff])([°-Ýß-ý])(?!\2)[¡-ÿ](?![A-Za-z])/g;

/** Spellings of Windows-1250, such as "zł", "ří" and a final "ić", that no Western language has. */
const CENTRAL_SPELLING = /\bz³|[a-ln-z][³¹¿][a-zó]|[øÈ]í|[Èø]á|[a-z]¾[a-z]|\x9d|iæ(?![a-zß-ÿ])/g;
/** The letters of Czech and Slovak, Hungarian, Romanian and Croatian that are frequent together in no Western language. */
const CENTRAL_LETTERS: [rarer: RegExp, commoner: RegExp][] = [
  [/ì/g, /[íý]/g],
  [/õ(?!e)/g, /[áé]/g],
  [/[ºþ][aeit]/g, /ã(?![eos])/g],
  [/[èæ][a-z]/g, /[\x9a\x9e]/g],
];

/** A few foreign names leave a text Western. */
function latinCharsetOf(sample: string): string | undefined {
  const abounds = (pattern: RegExp, share: number): boolean =>
    countOf(pattern, sample) > 1 && shareOf(pattern, sample) > share;
  // Turkish, whose own letters fall on those of Icelandic, but which has none of its accents.
  if (abounds(/ý/g, 0.25) && shareOf(/[áíóú]/g, sample) < 0.05 && /[þð]/.test(sample)) return 'windows-1254';
  const hasLetters = CENTRAL_LETTERS.some(([rarer, commoner]) => abounds(rarer, 0.02) && abounds(commoner, 0.15));
  const isCentral = (hasLetters || shareOf(CENTRAL_SPELLING, sample) > 0.05) && shareOf(/[àåòëï]/g, sample) < 0.05;
  return isCentral ? 'windows-1250' : undefined;
}

/** An encoding is taken only if it gives what is frequent in its language, so that any other stays unread. */
function otherScriptIn(sample: string, decodeAs: DecodeAs): string | undefined {
  const isCyrillic = (charset: string, frequent: RegExp): boolean => {
    const text = decodeAs(bytesFrom(sample), charset) ?? '';
    const isFrequent = countOf(frequent, text) > 0.58 * countOf(/[\x80-\xff]/g, sample) + 2;
    // Greek comes close, but without "н". Pairs of bytes put capitals inside words.
    return isFrequent && shareOf(/н/gi, text) > 0.02 && shareOf(/[а-я][А-Я]/g, text) < 0.02;
  };
  // Kana and the usual kanji begin with a byte that is no letter in the other encodings.
  if (shareOf(/[\x81-\x9f]/g, sample.replace(/([\x81-\x9f\xe0-\xfc])[@-\xfc]/g, '$1')) > 0.7) return 'Shift_JIS';
  if (new Set(sample.match(/[\x80-\xff]/g)).size < FEWEST_LETTERS) return undefined;
  if (isCyrillic('windows-1251', /[оеаиінтсрвлк]/gi)) return 'windows-1251';
  if (isCyrillic('KOI8-R', /[оеаинтсрвлк]/g)) return 'KOI8-R';
  // Capitals of Greek or Cyrillic would pass for pairs.
  if (shareOf(/[\xc0-\xdf]/g, sample) > 0.8) return undefined;
  // Both have punctuation in the rows A1 and A3. Hangul fills B0 to C8, and the usual hanzi go on to D7.
  const rows = sample.replace(/([¡-þ])[¡-þ]|[\x80-\xff]/g, (_, row = '\x80') => row);
  if (shareOf(/[\xa1\xa3\xb0-\xd7]/g, rows) > 0.9 && shareOf(/[\xd0-\xd7]/g, rows) > 0.1) return 'GBK';
  const isKorean = countOf(/[\xb0-\xc8]/g, rows) >= FEWEST_LETTERS && shareOf(/[\xa1\xa3\xb0-\xc8]/g, rows) > 0.97;
  return isKorean ? 'EUC-KR' : undefined;
}

function decodeLegacy(bytes: Uint8Array, decodeAs: DecodeAs = () => undefined): string | undefined {
  const source = charactersOf(bytes);
  const start = source.search(/[\x80-\xff]/);
  const sample = source.slice(Math.max(0, start - 2), start + SAMPLE_BYTES);
  const inShortRuns = sample.match(SHORT_RUN)?.join('').length ?? 0;
  if (OTHER_SCRIPT.test(source) || 2 * inShortRuns > countOf(/[\x80-\xff]/g, sample)) {
    const charset = otherScriptIn(sample, decodeAs);
    return charset && decodeAs(bytes, charset);
  }
  const charset = latinCharsetOf(sample);
  return charset ? decodeAs(bytes, charset) : decodeWindows1252(bytes);
}
