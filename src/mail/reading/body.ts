import { decode } from 'js-base64';
import { CLIPPED, MAX_BODY_BYTES } from '../message';
import { forwardedText } from '../quotes/markers';
import { renderHtml } from './html';
import { allParts, isTextBody, type OnClip, type Part, parameter } from './parts';
import { tidy, unflow } from './plain-text';

export interface Body {
  text: string;
  /** The messages attached to this one, as forwarded text. */
  enclosed: string[];
}

interface Reading {
  bytesLeft: number;
  onClip: OnClip;
}

const NOTHING: Body = { text: '', enclosed: [] };
const MAX_STUB_CHARS = 500;
const POINTS_ELSEWHERE =
  /html|browser|navigat|navega|plain[ -]?text|text version|online|web ?version|https?:|ブラウザ/i;
const IS_MARKUP = /^\s*<(?:!doctype html|html[\s>])/i;

export function readBody(root: Part, onClip: OnClip): Body {
  return bodyOf(root, { bytesLeft: MAX_BODY_BYTES, onClip });
}

function bodyOf(part: Part, reading: Reading): Body {
  if (isTextBody(part)) return { text: textOf(part, reading), enclosed: [] };
  if (part.type === 'multipart/alternative') return bestAlternative(part.children, reading);
  const bodies = part.children.map((child) => bodyOf(child, reading));
  const text = bodies.flatMap((body) => body.text || []).join('\n\n');
  const enclosed = bodies.flatMap((body) => body.enclosed);
  const [inner] = part.children;
  if (part.type !== 'message/rfc822' || !inner) return { text, enclosed };
  const { from, date, subject, to } = { ...part.headers, ...inner.headers };
  const message = tidy(forwardedText({ From: from, Date: date, Subject: subject, To: to }, text));
  return { text: '', enclosed: [message, ...enclosed] };
}

function bestAlternative(alternatives: Part[], reading: Reading): Body {
  const hasHtml = (part: Part): boolean => allParts(part).some(({ type }) => type === 'text/html');
  let best = NOTHING;
  for (const part of [...alternatives.filter((it) => !hasHtml(it)), ...alternatives.filter(hasHtml)]) {
    if (best.text.length > MAX_STUB_CHARS) break;
    const body = bodyOf(part, reading);
    if (isStub(best.text, body.text)) best = body;
  }
  return best;
}

/** "View this mail in your browser", or a teaser, beside a version that says much more. */
function isStub(plain: string, rich: string): boolean {
  if (!/[\p{L}\p{N}\p{So}]/u.test(plain)) return rich !== '';
  if (rich.length > 3 * plain.length + 200) return true;
  return POINTS_ELSEWHERE.test(plain) && sharedWords(plain, rich) < 0.5 && rich !== '';
}

/** The share of the plain version's words, links aside, that the rich one has too. */
function sharedWords(plain: string, rich: string): number {
  const words =
    plain
      .toLowerCase()
      .replace(/https?:\S+/g, '')
      .match(/\p{L}+/gu) ?? [];
  const known = new Set(rich.toLowerCase().match(/\p{L}+/gu));
  return words.length === 0 ? 0 : words.filter((word) => known.has(word)).length / words.length;
}

function textOf(part: Part, reading: Reading): string {
  const source = decoded(part, reading);
  if (part.type === 'text/html' || IS_MARKUP.test(source)) {
    const { text, isTooDeep } = renderHtml(source);
    if (isTooDeep) reading.onClip(CLIPPED.htmlDepth);
    return text;
  }
  return tidy(parameter(part, 'format') === 'flowed' ? unflow(source, parameter(part, 'delsp') === 'yes') : source);
}

/** Gmail has already converted the bytes to UTF-8, whatever charset the part still declares. */
function decoded({ source: { body } }: Part, reading: Reading): string {
  if (!body?.data) {
    if (body?.attachmentId && (body.size ?? 0) > reading.bytesLeft) reading.onClip(CLIPPED.size);
    return '';
  }
  const allDigits = body.data.replace(/[^\w+/-]/g, '');
  const digits = allDigits.slice(0, Math.ceil((reading.bytesLeft * 4) / 3));
  if (digits.length < allDigits.length) reading.onClip(CLIPPED.size);
  reading.bytesLeft -= Math.floor((digits.length * 3) / 4);
  // A lone last digit holds less than a byte, and the decoder refuses it.
  return decode(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}
