import { type Html, html } from './html';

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
