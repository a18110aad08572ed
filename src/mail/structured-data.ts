// The schema.org items that shops, carriers and airlines put into their mail, as JSON-LD or as microdata.

import { htmlParser } from './html';
import { last } from './lists';
import { MAX_HTML_DEPTH } from './message';
import { visibleLine } from './plain-text';

type Item = Record<string, unknown>;
type Attributes = Record<string, string | undefined>;
type Fields = Map<string, unknown[]>;

interface Element {
  /** The item that its descendants describe. */
  item?: Fields;
  /** Its text so far, if that is wanted. */
  words?: string[];
  close?(): void;
}

const MAX_ITEMS = 50;
const MAX_VALUES = 5000;
const MAX_DEPTH = 12;
const MAX_VALUE_CHARS = 2000;
const VOCABULARY = /^https?:\/\/(?:www\.)?schema\.org\//i;

const isItem = (value: unknown): value is Item => typeof value === 'object' && value !== null && !Array.isArray(value);

function parseJson(json: string): unknown {
  try {
    // Templates leave line breaks inside strings, and a comma after the last field.
    return JSON.parse(json.replace(/\s+/g, ' ').replace(/, ?(?=[}\]])/g, ''));
  } catch {
    return [];
  }
}

/** Microdata's items as maps, and JSON-LD's as they were parsed. */
function findItems(html: string): unknown[] {
  const found: unknown[] = [];
  const open: Element[] = [];

  function elementOf(tag: string, attributes: Attributes, { item, words }: Element): Element {
    const { itemscope, itemtype = '', itemprop, content, datetime, href, src, type = '' } = attributes;
    const add = (value: unknown): void => {
      for (const name of itemprop?.trim().split(/\s+/, MAX_DEPTH) ?? []) {
        if (item?.has(name)) item.get(name)?.push(value);
        else item?.set(name, [value]);
      }
    };
    const own: string[] = [];
    if (tag === 'script' && /ld\+json/i.test(type))
      return { words: own, close: () => found.push(parseJson(own.join(''))) };
    if (itemscope !== undefined) {
      const fields: Fields = new Map([['@type', [itemtype]]]);
      if (item && itemprop) add(fields);
      else if (VOCABULARY.test(itemtype)) found.push(fields);
      return { item: fields };
    }
    if (!item || !itemprop) return { item, words };
    return { item, words: own, close: () => add(content ?? datetime ?? href ?? src ?? own.join('')) };
  }

  const parser = htmlParser({
    onopentag(tag: string, attributes: Attributes): void {
      if (open.push(elementOf(tag, attributes, last(open) ?? {})) > MAX_HTML_DEPTH) parser.pause();
    },
    ontext: (text: string): void => void last(open)?.words?.push(text),
    onclosetag: (): void => open.pop()?.close?.(),
  });
  parser.end(html);
  return found;
}

/** Plain, bounded data in one form for both notations, with `OrderShipped` for `http://schema.org/OrderShipped`. */
function cleaned(value: unknown, depth: number, budget: { values: number }): unknown {
  if (depth > MAX_DEPTH || budget.values-- <= 0) return undefined;
  const clean = (inner: unknown): unknown => cleaned(inner, depth + 1, budget);
  if (typeof value === 'string') return visibleLine(value.slice(0, MAX_VALUE_CHARS)).replace(VOCABULARY, '');
  if (Array.isArray(value)) return value.map(clean).filter((each) => each !== undefined);
  if (!isItem(value)) return value;
  const entries: [string, unknown][] =
    value instanceof Map
      ? [...(value as Fields)].map(([name, values]) => [name, values.length === 1 ? values[0] : values])
      : Object.entries(value);
  const kept = entries.filter(([name]) => name !== '@context' && /^@?[a-z][\w:-]{0,60}$/i.test(name));
  return Object.fromEntries(kept.map(([name, each]) => [name, clean(each)]).filter(([, each]) => each !== undefined));
}

export function structuredDataIn(html: string): Item[] {
  if (!/schema\.org/i.test(html)) return [];
  return (cleaned(findItems(html), 0, { values: MAX_VALUES }) as unknown[])
    .flat()
    .flatMap((each) => (isItem(each) && Array.isArray(each['@graph']) ? each['@graph'] : [each]))
    .filter((each): each is Item => isItem(each) && Boolean(each['@type']))
    .slice(0, MAX_ITEMS);
}
