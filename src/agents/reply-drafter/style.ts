import { groupBy } from '../../core/lists';
import { type Language, languageOf } from '../../mail/language';

/** The owner's manner. It holds a number and choices from the lists below, so no fact can get into it. */
export interface Style {
  /** The length of a usual message. */
  chars: number;
  habits: Partial<Record<Language, { greeting?: string; closing?: string }>>;
}

export const FEWEST_FOR_A_STYLE = 3;

const GREETINGS = `Hi|Hello|Hey|Dear|Good morning|Hallo|Moin|Servus|Guten Tag|Bonjour|Salut|Hola|Buenos días|Ciao|
Buongiorno|Gentile|Olá|Oi|Bom dia|Hoi|Beste|Geachte|お世話になっております|お疲れ様です|您好|你好`;

const CLOSINGS = `Best regards|Kind regards|Warm regards|Best wishes|All the best|Many thanks|Thank you|Yours sincerely|
Sincerely|Regards|Thanks|Cheers|Warmly|Take care|Best|Mit freundlichen Grüßen|Viele Grüße|Beste Grüße|Liebe Grüße|
Herzliche Grüße|Gruß|LG|VG|Bien cordialement|Cordialement|Bien à vous|Amitiés|Un saludo|Un abrazo|Saludos|Atentamente|
Cordiali saluti|A presto|Atenciosamente|Abraço|Met vriendelijke groet|Groeten|よろしくお願いいたします|よろしくお願いします|祝好`;

export const STOCK_PHRASES = `${GREETINGS}|${CLOSINGS}`;

const LENGTHS: [upToChars: number, words: string][] = [
  [200, 'a line or two'],
  [600, 'a few sentences'],
  [Number.POSITIVE_INFINITY, 'several paragraphs'],
];

const choicesIn = (list: string): string[] => list.split(/\|\s*/);

const linesOf = (text: string): string[] =>
  text
    .toLowerCase()
    .trim()
    .split(/\s*\n\s*/);

function greetingOf(text: string): string | undefined {
  const [first = ''] = linesOf(text);
  const opensWith = (phrase: string): boolean =>
    first.startsWith(phrase.toLowerCase()) && !/\p{L}/u.test(first.charAt(phrase.length));
  return choicesIn(GREETINGS).find(opensWith);
}

function closingOf(text: string): string | undefined {
  const lines = linesOf(text).slice(1).reverse();
  const closingIn = (line: string): string | undefined =>
    choicesIn(CLOSINGS).find((phrase) => line.replace(/[,.!。！]$/, '') === phrase.toLowerCase());
  return lines.map(closingIn).find(Boolean);
}

/** A habit is what more than half of the messages do. */
function habitIn(choices: (string | undefined)[]): string | undefined {
  return choices.find((choice) => choices.filter((other) => other === choice).length > choices.length / 2);
}

export function styleOf(texts: string[]): Style | undefined {
  if (texts.length < FEWEST_FOR_A_STYLE) return undefined;
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  const habits = [...groupBy(texts, (text) => languageOf(text) ?? '')]
    .filter(([language, group]) => language !== '' && group.length > 1)
    .map(([language, group]) => [
      language,
      { greeting: habitIn(group.map(greetingOf)), closing: habitIn(group.map(closingOf)) },
    ]);
  return { chars: lengths[Math.floor(lengths.length / 2)] ?? 0, habits: Object.fromEntries(habits) };
}

/** Only this language's phrases are named, since an English "Cheers" would pull a German reply into English. */
export function describeStyle({ chars, habits }: Style, language: Language | undefined): string {
  const { greeting, closing } = (language && habits[language]) ?? {};
  const length = LENGTHS.find(([upToChars]) => chars <= upToChars)?.[1];
  const traits = [`writes ${length}`, greeting && `opens with "${greeting}"`, closing && `closes with "${closing}"`];
  return `The owner usually ${traits.filter(Boolean).join(', ')}.`;
}
