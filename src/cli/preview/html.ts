/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined || content === null) return '';
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** Every value stays text, unless it is itself `Html`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.map((string, index) => string + render(values[index])).join(''));
}

const GMAIL = /https:\/\/mail\.google\.com\/mail\/[^\s"'<>#]*#(all|inbox|label|search)\/([\w%.+~*!()-]+)/g;
const GMAIL_PAGES: Record<string, string> = { all: '/thread/', inbox: '/thread/', label: '/label/', search: '/all?q=' };
const DRIVE = /https:\/\/(?:drive|docs)\.google\.com\/(?:drive\/folders|\w+\/d)\/([\w-]+)[^\s"'<>]*/g;

/** Links into Gmail and Drive lead to the same places in the preview. */
export function localizeLinks(text: string): string {
  return text.replace(GMAIL, (_, list: string, name: string) => GMAIL_PAGES[list] + name).replace(DRIVE, '/drive/$1');
}

/** Only web addresses become links. */
export function link(url: string, content: Html, className = ''): Html {
  if (!/^https?:\/\//i.test(url)) return html`<span class="${className}">${content}</span>`;
  const target = localizeLinks(url);
  if (target.startsWith('/')) return html`<a class="${className}" href="${target}">${content}</a>`;
  return html`<a class="${className}" href="${url}" target="_blank" rel="noopener noreferrer">${content}</a>`;
}

/** Plain text, in which only the links to the simulated Gmail and Drive can be followed. */
export function withOwnLinks(text: string): Html {
  const pieces = text.split(/(https:\/\/\S+)/).map((piece) => {
    const target = piece.startsWith('https:') ? localizeLinks(piece) : '';
    if (!target.startsWith('/')) return piece;
    return html`<a href="${target}">${target.startsWith('/thread/') ? 'Open the thread' : 'Open'}</a>`;
  });
  return html`${pieces}`;
}
