import { renderHtml } from './reading/html';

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
