/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly markup: string) {}
}

type Content = Html | string | number | false | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** Every value stays text, unless it is itself `Html`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.map((string, index) => string + render(values[index])).join(''));
}

const GMAIL_THREAD = /https:\/\/mail\.google\.com\/mail\/[^\s"'<>#]*#(?:all|inbox)\/([\da-f]+)/g;

/** Links to threads in Gmail lead to the same threads in the preview. */
export function localizeLinks(text: string): string {
  return text.replace(GMAIL_THREAD, '/thread/$1');
}

/** Only web addresses become links. */
export function link(url: string, content: Html, className = ''): Html {
  const target = localizeLinks(url);
  if (/^\/thread\/[\da-f]+$/.test(target)) return html`<a class="${className}" href="${target}">${content}</a>`;
  if (!/^https?:\/\//i.test(url)) return html`<span class="${className}">${content}</span>`;
  return html`<a class="${className}" href="${url}" target="_blank" rel="noopener noreferrer">${content}</a>`;
}
