import { isAscii, isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';

/** Mail that names one of these is usually written in its larger successor. */
const SUPERSETS: [RegExp, string][] = [
  [/^(iso-?8859-?1|latin-?1)$/, 'windows-1252'],
  [/^iso-?8859-?9$/, 'windows-1254'],
  [/^(gb[-_]?2312|gbk|euc-cn)/, 'gb18030'],
  [/^(ks_c_5601|euc-kr)/, 'cp949'],
  [/^iso-8859-8-i$/, 'iso-8859-8'],
  [/utf-7$/, 'utf-7'],
];
const REPLACEMENT = '\ufffd';
const ISO_2022_JP_SHIFTS = ['\x1b$B', '\x1b$@'];

/** Believes the label only as far as the bytes bear it out. */
export function decodeText(bytes: Buffer, label = ''): string {
  const charset = canonical(label);
  if (/^utf-?(7|16|32)/.test(charset) && iconv.encodingExists(charset)) return iconv.decode(bytes, charset);
  if (isAscii(bytes) && ISO_2022_JP_SHIFTS.some((shift) => bytes.includes(shift))) {
    return new TextDecoder('iso-2022-jp').decode(bytes);
  }
  if (isUtf8(bytes)) return bytes.toString('utf8');

  if (!/ascii/.test(charset) && iconv.encodingExists(charset)) {
    const text = iconv.decode(bytes, charset);
    if (isMostlyIntact(text)) return text;
  }
  return iconv.decode(bytes, guessCharset(bytes));
}

/** The first charset named anywhere near the start, be it in a MIME header or in an HTML `meta` tag. */
export function mentionedCharset(bytes: Buffer): string | undefined {
  return /charset\s*=\s*["']?([\w.:-]+)/i.exec(bytes.toString('latin1', 0, 32_768))?.[1];
}

function canonical(label: string): string {
  const name = label.trim().toLowerCase().replace(/^x-/, '');
  return SUPERSETS.find(([pattern]) => pattern.test(name))?.[1] ?? name;
}

function isMostlyIntact(text: string): boolean {
  const broken = text.split(REPLACEMENT).length - 1;
  const beyondAscii = text.replace(/\p{ASCII}+/gu, '').length;
  return broken * 4 <= beyondAscii;
}

/** Scattered accents are too little for a detector to go on; other scripts come in runs of high bytes. */
function guessCharset(bytes: Buffer): string {
  const sample = bytes.subarray(0, 32_768);
  if (!/[\x80-\xff]{4}/.test(sample.toString('latin1'))) return 'windows-1252';
  const names = analyse(sample).map(({ name }) => canonical(name));
  return names.find((name) => !name.startsWith('utf') && iconv.encodingExists(name)) ?? 'windows-1252';
}
