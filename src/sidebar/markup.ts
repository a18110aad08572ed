import { textToHtml } from '../mail/html';

/** Text in the few tags that cards allow. A plain string is never taken for it. */
export interface Markup {
  html: string;
}

export type Text = string | Markup;

const TONES = { good: '#188038', bad: '#c5221f', wary: '#b06000', quiet: '#5f6368' };

export type Tone = keyof typeof TONES;

export const toHtml = (text: Text): string => (typeof text === 'string' ? textToHtml(text) : text.html);

export const bold = (text: Text): Markup => ({ html: `<b>${toHtml(text)}</b>` });

export const toned = (tone: Tone, text: Text): Markup => ({
  html: `<font color="${TONES[tone]}">${toHtml(text)}</font>`,
});

export const lines = (...texts: (Text | undefined)[]): Markup => ({
  html: texts.flatMap((text) => (text ? [toHtml(text)] : [])).join('<br>'),
});
