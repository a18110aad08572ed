import { type Language, languageOf } from './language';
import type { Address, Message } from './message';
import { type Cues, capitalized, fold } from './text';

interface Phrases {
  greet(name: string): string;
  greetAnyone: string;
  closing: string;
}

/** Forms that suit a friend and a stranger alike, and guess nobody's gender. */
const PHRASES: Record<Language, Phrases> = {
  en: { greet: (name) => `Hi ${name},`, greetAnyone: 'Hello,', closing: 'Best regards,' },
  de: { greet: (name) => `Hallo ${name},`, greetAnyone: 'Guten Tag,', closing: 'Viele Grüße' },
  fr: { greet: (name) => `Bonjour ${name},`, greetAnyone: 'Bonjour,', closing: 'Cordialement,' },
  es: { greet: (name) => `Hola, ${name}:`, greetAnyone: 'Hola:', closing: 'Un saludo,' },
  it: { greet: (name) => `Buongiorno ${name},`, greetAnyone: 'Buongiorno,', closing: 'Cordiali saluti,' },
  pt: { greet: (name) => `Olá, ${name},`, greetAnyone: 'Olá,', closing: 'Atenciosamente,' },
  nl: { greet: (name) => `Beste ${name},`, greetAnyone: 'Goedendag,', closing: 'Met vriendelijke groet,' },
  ja: { greet: (name) => `${name}様`, greetAnyone: 'お世話になっております。', closing: 'よろしくお願いいたします。' },
  zh: { greet: (name) => `${name}，您好：`, greetAnyone: '您好：', closing: '祝好！' },
};

const TITLE = /^(?:(?:dr|prof|mrs?|ms|herr|frau|mme|sra?)\.? )+/i;
const NOT_A_PERSON =
  /\b(?:the|team|support|service|sales|info|office|billing|accounts?|admin|desk|form|inc|ltd|llc|gmbh)\b|会社|公司/i;

const GREETING: Cues = [
  /^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|moin|servus|liebe[rs]?|sehr geehrte[rs]?|guten (?:tag|morgen|abend))\b/,
  /^(?:bonjour|bonsoir|salut|chere?s?|¡?hola|estimad[oa]s?|querid[oa]s?|buen[oa]s (?:dias|tardes))\b/,
  /^(?:ciao|buongiorno|gentile|ola|oi|prezad[oa]|bom dia|beste|hoi|geachte)\b/,
];

/** What to call someone, or undefined when their display name is not plainly a person's. */
function callingName({ name }: Address): string | undefined {
  const bare = name.slice(0, 100).replace(/ (?:[(|@[-]|via |from |at ).*/, '');
  const [head = '', afterComma = ''] = bare.split(/, ?/);
  // Directories write "Okafor, Ben" or "OKAFOR Ben"; others add a degree or a firm after the comma.
  const ordered = afterComma && !head.includes(' ') ? afterComma : head.replace(/^\p{Lu}{3,} (?=\p{Lu}\p{Ll})/u, '');
  const [first = '', ...others] = ordered.trim().replace(TITLE, '').split(/\s/);
  const isSurnameAlone = TITLE.test(ordered) && others.length === 0;
  return /^\p{L}[\p{L}\p{M}'’-]+$/u.test(first) && !isSurnameAlone && !NOT_A_PERSON.test(bare) ? first : undefined;
}

/** What follows "Hi" or "Dear" up to the punctuation, folded; undefined when the sentence is no greeting. */
export function greetedIn(sentence: string): string | undefined {
  const folded = fold(sentence.slice(0, 120));
  const greeting = GREETING.find((cue) => cue.test(folded));
  if (greeting) return /^,? ?([^,:;!?–—]*)/.exec(folded.replace(greeting, ''))?.[1]?.replace(/ - .*|\.$/, '');
  return /^(.{1,20}?) ?(?:様|さん|さま|殿|各位|,?您好|,?你好)[、,:!。]?$/.exec(folded)?.[1];
}

/** Nothing is left of "Dear Mia,"; of "Hi Mia, it shipped." the news is. */
export function withoutGreeting(sentence: string): string {
  const greeted = greetedIn(sentence);
  if (greeted === undefined || greeted.split(' ').length > 4) return sentence;
  const rest = /^\S+,? ?[^,:;!–—]{0,50}[,:;!–—] (.+)/.exec(sentence)?.[1] ?? '';
  return capitalized(rest);
}

/** English when neither the text nor the subject tells. */
export function languageToAnswer({ text, subject }: Message): Language {
  return languageOf(text) ?? languageOf(subject) ?? 'en';
}

interface Letter {
  language: Language;
  to: Address | undefined;
  paragraphs: string[];
  signOffName: string | undefined;
}

/** Puts a greeting before the paragraphs and a closing after them. */
export function writeLetter({ language, to, paragraphs, signOffName }: Letter): string {
  const { greet, greetAnyone, closing } = PHRASES[language];
  const name = to && callingName(to);
  const signOff = signOffName ? `${closing}\n${signOffName}` : closing;
  return [name ? greet(name) : greetAnyone, ...paragraphs, signOff].join('\n\n');
}
