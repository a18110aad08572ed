import { MAX_HTML_DEPTH } from '../message';
import type { Parser } from './html-library';
import { htmlParser } from './html-parser';
import { tidy } from './plain-text';
import {
  type Appearance,
  type Attributes,
  appearanceOf,
  PAGE,
  readStylesheet,
  type Style,
  type Stylesheet,
  shows,
  styleOf,
} from './styles';

interface Element {
  tag: string;
  appearance: Appearance;
  quoteDepth: number;
  keepsSpacing: boolean;
  /** Line breaks before and after it. */
  margin: number;
  /** In a numbered list, the number of the next item. */
  nextNumber?: number;
}

const ROOT: Element = { tag: '', appearance: PAGE, quoteDepth: 0, keepsSpacing: false, margin: 0 };
const PARAGRAPH = /^(?:p|h[1-6]|blockquote|pre|hr)$/;
const BLOCK =
  /^(?:div|table|tr|caption|[uod]l|li|d[td]|center|address|section|article|header|footer|main|nav|aside|form|fig(?:ure|caption))$/;
const EMOJI = /^\p{Extended_Pictographic}\P{L}{0,10}$/u;
/** Deeper quotes look the same, which keeps the output in proportion to the input. */
const MAX_QUOTE_DEPTH = 8;

/** The visible text. Quotations get ">" marks, so that one set of rules finds history in both kinds of body. */
export function renderHtml(html: string): { text: string; isTooDeep: boolean } {
  const sheet = readStylesheet(html);
  const headEnds = /<\/head|<body/i.test(html);
  const page = new Page();
  const open: Element[] = [];
  const current = (): Element => open[open.length - 1] ?? ROOT;
  let isTooDeep = false;

  const parser: Parser = htmlParser({
    onopentag(tag: string, attributes: Attributes): void {
      const parent = current();
      const element = elementOf(tag, attributes, parent, sheet);
      if (tag === 'head' && headEnds) element.appearance.removed = true;
      isTooDeep = open.push(element) > MAX_HTML_DEPTH;
      if (isTooDeep) parser.pause();
      else if (!element.appearance.removed) begin(page, element, attributes, parent);
    },
    ontext(text: string): void {
      if (shows(current().appearance)) page.write(text, current());
      else if (!current().appearance.removed && !text.trim()) page.write(' ', current());
    },
    onclosetag(): void {
      const element = open.pop();
      if (element && !element.appearance.removed) page.separate(element.margin);
    },
  });
  parser.end(html);
  return { text: tidy(page.text), isTooDeep };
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
    margin: isLine ? 1 : PARAGRAPH.test(tag) ? 2 : 0,
    nextNumber: tag === 'ol' ? Number.parseInt(attributes.start ?? '', 10) || 1 : undefined,
  };
}

/** Gmail's indent button makes a blockquote without a border. */
function isQuotation(tag: string, style: Style): boolean {
  return tag === 'blockquote' && (style.border !== 'none' || style['border-left'] !== undefined);
}

function begin(page: Page, element: Element, attributes: Attributes, parent: Element): void {
  const { tag } = element;
  page.separate(element.margin);
  if (tag === 'br') page.breakLine();
  else if (tag === 'td' || tag === 'th') page.write(' ', element);
  else if (!shows(element.appearance)) return;
  else if (tag === 'li') page.bullet = parent.nextNumber === undefined ? '- ' : `${parent.nextNumber++}. `;
  else if (tag === 'img' && EMOJI.test(attributes.alt ?? '')) page.write(attributes.alt ?? '', element);
}

/** Holds back breaks, spaces and bullets until there is a word to follow them. */
class Page {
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
    const words = text.trim().replace(/[ \t\r\n\f]+/g, ' ');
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
