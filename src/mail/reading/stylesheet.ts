import { MAX_HTML_DEPTH } from '../limits';
import type { Parser } from './html-library';
import { htmlParser } from './html-parser';

export type Style = Record<string, string | undefined>;
export type Attributes = Record<string, string | undefined>;

export interface Stylesheet {
  /** By selector: `p`, `.note`, `p.note` or `#top`. */
  rules: Map<string, Style>;
  /** Whether some rule too complex to follow sets a colour, so that no inherited colour is certain. */
  hasUnreadColours: boolean;
  /** Likewise for font sizes. */
  hasUnreadSizes: boolean;
}

const SIMPLE_SELECTOR = /^(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)?$/;
/** Nearly every template styles its links, which says nothing about the text around them. */
const LINK_SELECTOR = /^a[:[]/;
/** Only these are kept, so that applying a rule costs the same however long it is. */
const PROPERTY =
  /^(?:display|visibility|opacity|mso-hide|overflow(?:-[xy])?|(?:max-)?(?:height|width)|font(?:-size)?|position|left|top|text-indent|clip|transform|color|background(?:-color|-image)?|white-space|border(?:-left)?)$/;
const MAX_VALUE_CHARS = 200;

/** Rules under `@media` are passed over: they hide text on some screens only. */
export function readStylesheet(html: string): Stylesheet {
  const sheet: Stylesheet = { rules: new Map(), hasUnreadColours: false, hasUnreadSizes: false };
  const css = withoutComments(styleElementsOf(html)).replace(/<!--|-->/g, '');
  let depth = 0;
  let selectors = '';
  for (const [, text = '', brace] of css.matchAll(/([^{}]*)([{}])/gy)) {
    if (brace === '{' && depth++ === 0) selectors = text.slice(text.lastIndexOf(';') + 1);
    if (brace === '}' && depth > 0 && --depth === 0 && !selectors.includes('@')) addRule(sheet, selectors, text);
  }
  return sheet;
}

export function styleOf(tag: string, attributes: Attributes, { rules }: Stylesheet): Style {
  const inline = attributes.style ? parseStyle(attributes.style) : {};
  if (rules.size === 0) return withoutPriority(inline);
  const classes = attributes.class?.toLowerCase().split(/\s+/) ?? [];
  const ids = attributes.id ? [`#${attributes.id.toLowerCase()}`] : [];
  const names = [...classes.map((name) => `.${name}`), ...ids];
  const selectors = [tag, ...names.flatMap((name) => [name, tag + name])];
  return withoutPriority([...selectors.map((selector) => rules.get(selector) ?? {}), inline].reduce(cascade, {}));
}

function addRule(sheet: Stylesheet, selectors: string, declarations: string): void {
  const style = parseStyle(declarations);
  const setsColour = Object.keys(style).some((name) => name === 'color' || name.startsWith('background'));
  for (const selector of selectors.split(',').map((it) => it.trim().toLowerCase())) {
    if (SIMPLE_SELECTOR.test(selector)) {
      sheet.rules.set(selector, cascade(sheet.rules.get(selector) ?? {}, style));
    } else if (!LINK_SELECTOR.test(selector)) {
      sheet.hasUnreadColours ||= setsColour;
      sheet.hasUnreadSizes ||= 'font-size' in style || 'font' in style;
    }
  }
}

function parseStyle(declarations: string): Style {
  const style: Style = {};
  for (const declaration of withoutComments(declarations).toLowerCase().split(';')) {
    const colon = declaration.indexOf(':');
    const name = declaration.slice(0, colon).trim();
    if (colon < 0 || !PROPERTY.test(name)) continue;
    cascade(style, {
      [name]: declaration
        .slice(colon + 1)
        .replace(/\s+/g, ' ')
        .trim()
        .slice(0, MAX_VALUE_CHARS),
    });
  }
  return style;
}

function cascade(style: Style, later: Style): Style {
  for (const [name, value] of Object.entries(later)) {
    if (value?.endsWith('important') || !style[name]?.endsWith('important')) style[name] = value;
  }
  return style;
}

function withoutPriority(style: Style): Style {
  for (const name in style) style[name] = style[name]?.replace(/ ?! ?important$/, '');
  return style;
}

function withoutComments(css: string): string {
  return css.replace(/\/\*.*?(?:\*\/|$)/gs, '');
}

/** A pass of its own, because a rule may come after the text that it hides. */
function styleElementsOf(html: string): string {
  if (!/<style/i.test(html)) return '';
  const open: string[] = [];
  let css = '';
  const parser: Parser = htmlParser({
    onopentagname(tag: string): void {
      if (open.push(tag) > MAX_HTML_DEPTH) parser.pause();
    },
    onclosetag(): void {
      open.pop();
    },
    ontext(text: string): void {
      if (open[open.length - 1] === 'style') css += text;
    },
  });
  parser.end(html);
  return css;
}
