import { matchesPrefix } from '../deployment';
import { NotModelled, ServiceException } from '../errors';

const ALLOWED_TAGS = ['b', 'i', 'u', 's', 'font', 'a', 'time', 'br'];

/** Google drops other tags without a word. Here they fail, because one usually means that text was not escaped. */
export function checkedHtml(value: unknown): string {
  const html = checkedText(value);
  for (const [, tag = ''] of html.matchAll(/<\/?([a-z][^\s/>]*)/gi)) {
    if (!ALLOWED_TAGS.includes(tag.toLowerCase())) throw new NotModelled(`the tag <${tag}> in a card's text`);
  }
  return html;
}

export function checkedText(value: unknown): string {
  if (typeof value !== 'string') throw mismatch(value);
  return value;
}

export function checkedFlag(value: unknown): boolean {
  if (typeof value !== 'boolean') throw mismatch(value);
  return value;
}

export function checkedCount(value: unknown): number {
  if (!Number.isInteger(value)) throw mismatch(value);
  return value as number;
}

export function checkedParameters(value: unknown): Record<string, string> {
  if (typeof value !== 'object' || value === null) throw mismatch(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, checkedText(item)]));
}

export function checkedImageUrl(value: unknown): string {
  const url = checkedText(value);
  if (!/^(https:\/\/|data:image\/)/.test(url) || /\.svg(\?|$)|^data:image\/svg/i.test(url)) {
    throw new ServiceException(`An image must come over HTTPS and not be SVG: ${url}`);
  }
  return url;
}

export function checkedLink(value: unknown, prefixes: string[]): string {
  const url = checkedText(value);
  if (prefixes.some((prefix) => prefix === '*' || matchesPrefix(url, prefix))) return url;
  throw new ServiceException(`The URL is not in the manifest's openLinkUrlPrefixes: ${url}`);
}

export function mismatch(value: unknown): Error {
  const type = value === null ? 'null' : typeof value;
  return new ServiceException(`The parameters (${type}) don't match the method signature in CardService.`);
}
