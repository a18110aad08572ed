// Text to HTML, and HTML to the text that a reader would see. Hidden text is dropped, so it never reaches a model.

import type { Parser } from './html-library';
import { last } from './lists';
import { type Link, MAX_HTML_DEPTH } from './message';
import { tidy } from './plain-text';
import { singleSpaced } from './text';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** The text that a reader would see. */
export function htmlToText(html: string): string {
  return renderHtml(html).text;
}

/** Safe between tags and in a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => ESCAPES[char] ?? char);
}

/** Keeps line breaks and indentation. */
export function textToHtml(text: string): string {
  return escapeHtml(text)
    .replace(/^ | (?= )/gm, '&nbsp;')
    .replace(/\r\n?|\n/g, '<br>');
}

interface Element {
  tag: string;
  appearance: Appearance;
  quoteDepth: number;
  keepsSpacing: boolean;
  /** Line breaks before and after it. */
  margin: number;
  /** In a numbered list, the number of the next item. */
  nextNumber?: number;
  /** The link that it is, or lies in. */
  link?: Link;
}

const PARAGRAPH = /^(?:p|h[1-6]|blockquote|pre|hr)$/;
const BLOCK =
  /^(?:div|table|tr|caption|[uod]l|li|d[td]|center|address|section|article|header|footer|main|nav|aside|form|fig(?:ure|caption))$/;
const EMOJI = /^\p{Extended_Pictographic}\P{L}{0,10}$/u;
/** Deeper quotes look the same, which keeps the output in proportion to the input. */
const MAX_QUOTE_DEPTH = 8;

/** The visible text. Quotations get ">" marks, so that one set of rules finds history in both kinds of body. */
export function renderHtml(html: string): { text: string; links: Link[]; isTooDeep: boolean } {
  const sheet = readStylesheet(html);
  const headEnds = /<\/head|<body/i.test(html);
  const writer = new TextWriter();
  const open: Element[] = [];
  const current = (): Element => last(open) ?? ROOT;
  let isTooDeep = false;
  // A link counts once something in it shows.
  const links = new Set<Link>();
  const show = ({ link, appearance }: Element, words: string): void => {
    if (!link || !shows(appearance)) return;
    link.text += words;
    if (words.trim() || !words) links.add(link);
  };

  const parser: Parser = htmlParser({
    onopentag(tag: string, attributes: Attributes): void {
      const parent = current();
      const element = elementOf(tag, attributes, parent, sheet);
      if (tag === 'head' && headEnds) element.appearance.removed = true;
      isTooDeep = open.push(element) > MAX_HTML_DEPTH;
      if (tag === 'img') show(element, attributes.alt?.trim() ?? '');
      if (isTooDeep) parser.pause();
      else if (!element.appearance.removed) begin(writer, element, attributes, parent);
    },
    ontext(text: string): void {
      show(current(), text);
      if (shows(current().appearance)) writer.write(text, current());
      else if (!current().appearance.removed && !text.trim()) writer.write(' ', current());
    },
    onclosetag(): void {
      const element = open.pop();
      if (element && !element.appearance.removed) writer.separate(element.margin);
    },
  });
  parser.end(html);
  return { text: tidy(writer.text), links: [...links], isTooDeep };
}

function elementOf(tag: string, attributes: Attributes, parent: Element, sheet: Stylesheet): Element {
  const style = styleOf(tag, attributes, sheet);
  const inherited = {
    ...parent.appearance,
    ...(sheet.hasUnreadColours && { colour: undefined, background: undefined }),
    ...(sheet.hasUnreadSizes && { tiny: false }),
  };
  // Outlook makes a paragraph of every line.
  const isLine = BLOCK.test(tag) || (tag === 'p' && /^(?:x_)?Mso/.test(attributes.class ?? ''));
  return {
    tag,
    appearance: appearanceOf(tag, attributes, style, inherited),
    quoteDepth: parent.quoteDepth + (parent.quoteDepth < MAX_QUOTE_DEPTH && isQuotation(tag, style) ? 1 : 0),
    keepsSpacing: style['white-space']?.startsWith('pre') ?? (tag === 'pre' || parent.keepsSpacing),
    link: tag === 'a' && attributes.href ? { url: attributes.href.trim(), text: '' } : parent.link,
    margin: isLine ? 1 : PARAGRAPH.test(tag) ? 2 : 0,
    nextNumber: tag === 'ol' ? Number.parseInt(attributes.start ?? '', 10) || 1 : undefined,
  };
}

/** Gmail's indent button makes a blockquote without a border. */
function isQuotation(tag: string, style: Style): boolean {
  return tag === 'blockquote' && (style.border !== 'none' || style['border-left'] !== undefined);
}

function begin(writer: TextWriter, element: Element, attributes: Attributes, parent: Element): void {
  const { tag } = element;
  writer.separate(element.margin);
  if (tag === 'br') writer.breakLine();
  else if (tag === 'td' || tag === 'th') writer.write(' ', element);
  else if (!shows(element.appearance)) return;
  else if (tag === 'li') writer.bullet = parent.nextNumber === undefined ? '- ' : `${parent.nextNumber++}. `;
  else if (tag === 'img' && EMOJI.test(attributes.alt ?? '')) writer.write(attributes.alt ?? '', element);
}

/** Holds back breaks, spaces and bullets until there is a word to follow them. */
class TextWriter {
  text = '';
  bullet = '';
  private breaks = 1;
  private space = '';

  separate(breaks: number): void {
    if (breaks > this.breaks) this.breaks = breaks;
  }

  breakLine(): void {
    if (this.breaks < 2) this.breaks++;
  }

  write(text: string, { keepsSpacing, quoteDepth }: Element): void {
    if (keepsSpacing) {
      text.split(/\r\n?|\n/).forEach((line, at) => {
        if (at > 0) this.breakLine();
        if (line) this.append(line, quoteDepth);
      });
      return;
    }
    if (/^\s/.test(text)) this.space = ' ';
    const words = text.trim().replace(/[ \t\r\n\f]{2,}|[\t\r\n\f]/g, ' ');
    if (!words) return;
    this.append(words, quoteDepth);
    if (text.trimEnd() !== text) this.space = ' ';
  }

  private append(words: string, quoteDepth: number): void {
    const marks = quoteDepth > 0 ? `${'>'.repeat(quoteDepth)} ` : '';
    this.text += (this.breaks > 0 ? '\n'.repeat(this.breaks) + marks + this.bullet : this.space) + words;
    this.breaks = 0;
    this.space = '';
    this.bullet = '';
  }
}

declare function require(name: './html-library'): typeof import('./html-library');

/** The package decodes its table of entities as it loads, and esbuild loads it only at the first require(). */
export function htmlParser(...args: ConstructorParameters<typeof Parser>): Parser {
  return new (require('./html-library').Parser)(...args);
}

// The styles that apply to an element, as far as they can hide its text.

type Style = Record<string, string | undefined>;
type Attributes = Record<string, string | undefined>;

interface Stylesheet {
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
function readStylesheet(html: string): Stylesheet {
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

function styleOf(tag: string, attributes: Attributes, { rules }: Stylesheet): Style {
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
    cascade(style, { [name]: singleSpaced(declaration.slice(colon + 1)).slice(0, MAX_VALUE_CHARS) });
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
      if (last(open) === 'style') css += text;
    },
  });
  parser.end(html);
  return css;
}

/** What an element inherits that decides whether its text shows. A colour is undefined when we cannot tell. */
interface Appearance {
  /** Final: nothing inside can show again. The rest can be undone, and layouts do undo `font-size: 0`. */
  removed: boolean;
  invisible: boolean;
  tiny: boolean;
  colour: Colour | undefined;
  background: Colour | undefined;
}

type Colour = number[] | 'transparent';

const PAGE: Appearance = {
  removed: false,
  invisible: false,
  tiny: false,
  colour: undefined,
  background: [255, 255, 255],
};

const ROOT: Element = { tag: '', appearance: PAGE, quoteDepth: 0, keepsSpacing: false, margin: 0 };

const UNSHOWN_TAGS = new Set(['style', 'script', 'title', 'template', 'xml', 'iframe', 'noembed', 'datalist']);
const NAMED_COLOURS = new Map([
  ['white', '#ffffff'],
  ['black', '#000000'],
  ['red', '#ff0000'],
  ['blue', '#0000ff'],
  ['yellow', '#ffff00'],
  ['gray', '#808080'],
  ['grey', '#808080'],
]);
const PIXELS_PER_UNIT: Record<string, number> = { '': 1, px: 1, pt: 1.33, em: 16, rem: 16, '%': 0.16 };
const SMALLEST_READABLE_PIXELS = 3;
const FAINTEST_OPACITY = 0.05;
const SMALLEST_CONTRAST = 8;
const OFF_SCREEN_PIXELS = -900;

function appearanceOf(tag: string, attributes: Attributes, style: Style, parent: Appearance): Appearance {
  const colour = style.color ?? (tag === 'font' ? attributes.color : tag === 'body' ? attributes.text : undefined);
  const inheritsColour = colour === 'inherit' || (colour === undefined && tag !== 'a');
  return {
    removed: parent.removed || UNSHOWN_TAGS.has(tag) || attributes.hidden !== undefined || isRemoved(style),
    invisible: style.visibility ? /^(?:hidden|collapse)$/.test(style.visibility) : parent.invisible,
    tiny: isTiny(style['font-size'] ?? fontSizeIn(style.font), parent.tiny && attributes.size === undefined),
    colour: inheritsColour ? parent.colour : parseColour(colour ?? ''),
    background: backgroundOf(attributes, style, parent),
  };
}

function shows({ removed, invisible, tiny, colour, background }: Appearance): boolean {
  if (removed || invisible || tiny || colour === 'transparent') return false;
  if (!colour || !Array.isArray(background)) return true;
  return colour.some((channel, at) => Math.abs(channel - (background[at] ?? 0)) >= SMALLEST_CONTRAST);
}

function isRemoved(style: Style): boolean {
  const clips = [style.overflow, style['overflow-x'], style['overflow-y']].includes('hidden');
  const sizes = [style.height, style['max-height'], style.width, style['max-width']];
  const offsets = [style['text-indent'], ...(style.position ? [style.left, style.top] : [])];
  return (
    style.display === 'none' ||
    style['mso-hide'] === 'all' ||
    (style.opacity !== undefined && Number.parseFloat(style.opacity) <= FAINTEST_OPACITY) ||
    (clips && sizes.some((size) => pixels(size) <= 1)) ||
    pixels(style['max-height']) === 0 ||
    offsets.some((offset) => pixels(offset) < OFF_SCREEN_PIXELS) ||
    /^rect\((?:[01](?:px)?[ ,)]+){4}$/.test(style.clip ?? '') ||
    style.transform === 'scale(0)'
  );
}

function isTiny(size: string | undefined, parentIsTiny: boolean): boolean {
  if (size === undefined || size === 'inherit') return parentIsTiny;
  return pixels(size) < SMALLEST_READABLE_PIXELS || (parentIsTiny && /\d(?:em|%)$/.test(size));
}

function fontSizeIn(font: string | undefined): string | undefined {
  return font && /(?:^| )(0|[\d.]+(?:px|pt|r?em|%))(?:$|[ /])/.exec(font)?.[1];
}

/** NaN, which fails every comparison, when there is no length that we understand. */
function pixels(length: string | undefined): number {
  if (length === undefined) return NaN;
  const [, amount, unit = ''] = /^([-+]?[\d.]+)([a-z%]*)$/.exec(length) ?? [];
  return Number(amount) === 0 ? 0 : Number(amount) * (PIXELS_PER_UNIT[unit] ?? NaN);
}

function backgroundOf(attributes: Attributes, style: Style, parent: Appearance): Colour | undefined {
  const layers = `${style['background-image']} ${style.background}`;
  if (attributes.background || /url|gradient/.test(layers)) return undefined;
  const declared = style['background-color'] ?? style.background ?? attributes.bgcolor;
  if (!declared || /^(?:none|inherit|initial|unset)$/.test(declared)) return parent.background;
  const colour = parseColour(declared);
  return colour === 'transparent' ? parent.background : colour;
}

function parseColour(value: string): Colour | undefined {
  const name = value.trim().toLowerCase();
  if (name === 'transparent') return name;
  const hex = /^#?([\da-f]{3}|[\da-f]{6})$/.exec(NAMED_COLOURS.get(name) ?? name)?.[1];
  if (hex) return (hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).match(/../g)?.map((it) => Number(`0x${it}`));
  const channels = /^rgba?\([\d., /]+\)$/.test(name) ? (name.match(/[\d.]+/g) ?? []).map(Number) : [];
  const alpha = channels[3] ?? 1;
  if (alpha <= FAINTEST_OPACITY) return 'transparent';
  return channels.length >= 3 && alpha === 1 ? channels.slice(0, 3) : undefined;
}
