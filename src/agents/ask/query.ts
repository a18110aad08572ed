// Turns a question into what Gmail can search for. Gmail knows only whole words, so their forms are spelled out here.

import { addDays, type Fact, fold, instantOf, lazy, localTime, unique, weekdayOf } from '../../sdk';

export interface Term {
  /** As it was typed, in lower case. */
  word: string;
  forms: string[];
  /** Less than 1 for a word that is probably not about the content, or is carried over from an earlier question. */
  weight: number;
}

/** In epoch milliseconds. */
export interface Period {
  after?: number;
  before?: number;
}

export interface Query {
  terms: Term[];
  period?: Period;
  /** The question's own words for it. */
  periodText?: string;
  /** It asks what the owner wrote. */
  isAboutOwnMail: boolean;
  wantsLatest: boolean;
  /** The kinds of fact that would answer it. */
  wants: Fact['kind'][];
}

export interface Today {
  now: number;
  timeZone: string;
}

const MOST_TERMS = 8;
const LONGEST_WORD = 40;

/** Grammar, and the words with which one asks about any mail, in English, German, French, Spanish and Japanese. */
const FILLER = lazy(
  () =>
    new Set(
      `a about according after again all also am an and any anyone anything are as at be been before being but by can could
      did didn do does doesn doing don find for from get give go going got had has have he her him his how i if in into is isn
      it its just know need other see under latest let ll many me mention mentioned much my no not now of ok on or our out over please re really s
      said say says she should show since so some someone still t tell than that the their them then there these they think
      this those to told up us ve want wanted was we were what when where whether which who whom whose why will with would
      write wrote you your d m ask asked send sent mail email emails message messages
      aber als auch auf aus bei das dass dem den der des die ein eine einem einen einer es fur gesagt geschrieben haben habe
      hat ich im ist mein meine mich mir mit nach nicht noch oder sich sie sind uber um und uns unser unsere viel vom von wann
      war warum welche welcher wer wie wir wird wo wurde zu zum zur
      au avec avons ce combien comment dans de dit du elle en est et il j je l la le les ma mes mon nous ou par pour pourquoi qu
      quand que quel quelle qui quoi sur un une con cual cuando cuanto del dijo donde el las lo los mi para por quien se sobre
      una y 何 什么 多少`.split(/\s+/),
    ),
);

const IRREGULAR = `buy bought,pay paid,sell sold,meet met,speak spoke spoken,take took taken,make made,bring brought,
  leave left,hold held,choose chose chosen,lose lost,win won,begin began begun,build built,spend spent,fly flew flown flight,
  come came,fall fell fallen,rise rose risen,break broke broken,hear heard,keep kept,see saw seen,run ran,lend lent,
  person people,child children,decide decided decision,approve approval,deliver delivery,cancel cancellation`;

/** Regular English endings, whose plurals also serve French and Spanish. A form that is no word finds nothing. */
function inflections(word: string): string[] {
  const stem = word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^su])s$/, '')
    .replace(/(?<=.{3})(?:ing|ed|e)$|(?<=.{4})(?:ment|al|ity|ist|(?<=[st])(?:ion|or))$/, '');
  if (/[^aeiou]y$/.test(stem)) return [stem, `${stem}ing`, ...['ies', 'ied'].map((end) => stem.slice(0, -1) + end)];
  const root = stem.replace(/(?<=..)([^aeiousfz])\1$/, '$1');
  const mayDouble = /[^aeiou][aeiou][bdglmnprt]$/.test(root);
  // Without its "e", a short word is another word: "rate" and "rat".
  const needsE = stem.length < 5 && /e$|(?<!x|ch|sh)es$/.test(word);
  return [
    ...(needsE ? [] : [root, `${root}s`, stem, `${stem}s`]),
    ...['e', 'es', 'ed', 'ing', /[st]$/.test(stem) ? 'ion' : 'ment'].map((end) => stem + end),
    ...(mayDouble && !needsE ? ['ed', 'ing'].map((end) => root + root.slice(-1) + end) : []),
  ];
}

/** "Timesheet" may have been written "time sheet". */
function splittings(word: string): string[] {
  const cuts = word.length <= 10 ? Array.from({ length: Math.max(0, word.length - 7) }, (_, index) => index + 4) : [];
  return cuts.map((cut) => `${word.slice(0, cut)} ${word.slice(cut)}`);
}

function formsOf(word: string): string[] {
  const plain = fold(word);
  if (!/^[a-z]{3,}$/.test(plain)) return [word];
  const [, germanNoun] = /^(.+(?:ung|heit|keit))(?:en)?$/.exec(word) ?? [];
  const families = IRREGULAR.split(/,\s*/).map((family) => family.split(' '));
  const regular = germanNoun ? [germanNoun, `${germanNoun}en`] : inflections(word);
  const irregular = families.filter((family) => [word, ...regular].includes(family[0] ?? '') || family.includes(word));
  return unique([word, plain, ...regular, ...irregular.flat(), ...splittings(word)]);
}

/** Chinese and Japanese have no spaces: a run of one script is a word, and a long run of Han is cut into pairs. */
const WORD =
  /\p{sc=Han}{1,3}(?!\p{sc=Han})|\p{sc=Han}{2}|[\p{sc=Katakana}ー]+|(?:(?![\u3040-\u30ff\p{sc=Han}])[\p{L}\p{M}\p{N}])+(?:(?:[@&]|(?<=\d)[.,/-](?=\d)|\.(?=\p{Ll}{2}))[\p{L}\p{N}]+)*/gu;

/** Words in quotation marks stay together. */
export function termsIn(text: string, weight = 1): Term[] {
  const typed = text.normalize('NFKC').toLowerCase();
  const phrases = [...typed.matchAll(/["“„]([\p{L}\p{N} ]{3,40})["”“]/gu)].map(([, phrase = '']) => phrase.trim());
  const words = (typed.match(WORD) ?? []).filter((word) => !FILLER().has(fold(word)) && word.length <= LONGEST_WORD);
  return unique([...phrases, ...words]).map((word) => ({ word, forms: formsOf(word), weight }));
}

// Periods.

const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'ja'];
const THIRDS_OF_A_MONTH = [
  /(?:early|start of|beginning of|anfang|debut|principios de)[ -]$/,
  /(?:mid|middle of|mitte|mi|mediados de)[ -]$/,
  /(?:late|end of|ende|fin|finales de)[ -]$/,
];
const SINCE = /\b(?:since|after|seit|nach|depuis|apres|desde) $/;
const UNTIL = /\b(?:before|until|vor|avant|antes de) $/;
/** "Just after Christmas" is the next few days, and not all time since. */
const JUST = /\b(?:just|right|shortly|soon|kurz) \w+ $/;
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 31, year: 366 };

/** From the first day up to, but not including, the last. `at` and `text` are its words in the question. */
interface Days {
  from: string;
  until: string;
  at: number;
  text: string;
}

const dayOf = (year: number, month: number, day = 1): string =>
  new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);

function findWords(folded: string, words: string): number {
  const escaped = words.replace(/[^\p{L}\p{N} ']/gu, '.');
  return folded.search(new RegExp(`(?<![a-z\\d])${escaped}(?![a-z])`, 'u'));
}

/** "Yesterday", "last week", "this year", in each language that the runtime knows. */
function relativeDays(folded: string, today: string): Days | undefined {
  const [year = 0, month = 0] = today.split('-').map(Number);
  const monday = addDays(today, -((weekdayOf(today) + 6) % 7));
  const starts = {
    day: (offset: number) => addDays(today, offset),
    week: (offset: number) => addDays(monday, 7 * offset),
    month: (offset: number) => dayOf(year, month - 1 + offset),
    year: (offset: number) => dayOf(year + offset, 0),
  };
  for (const locale of LOCALES) {
    const format = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
    for (const unit of ['day', 'week', 'month', 'year'] as const) {
      for (const offset of [-1, 0]) {
        const text = fold(format.format(offset, unit));
        // French for "yesterday" is German for "here".
        const at = text === 'hier' ? -1 : findWords(folded, text);
        if (at >= 0) return { from: starts[unit](offset), until: starts[unit](offset + 1), at, text };
      }
    }
  }
  const counted = /\b(?:(?:last|past) )?(\d{1,3}|an?|two|three|few) (day|week|month|year)s?( ago)?/.exec(folded);
  if (!counted || !/^[lp]ast|ago$/.test(counted[0])) return undefined;
  const [text, count = '', unit = '', ago] = counted;
  const length = UNIT_DAYS[unit] ?? 1;
  const back = length * (Number(count) || ({ two: 2, three: 3, few: 3 }[count] ?? 1));
  const [from, until] = ago ? [-back - length, -back + length] : [-back, 1];
  return { from: addDays(today, from), until: addDays(today, until), at: counted.index, text };
}

/** A month, a part or a day of one, a quarter, Christmas or a year. Without a year, it is the latest that has begun. */
function namedDays(folded: string, today: string): Days | undefined {
  const typedYear = /\b(?:19|20)\d\d\b/.exec(folded);
  const latest = (at: number, text: string, month: number, first: number, last: number, months = 0): Days => {
    const thisYear = Number(today.slice(0, 4));
    const year = Number(typedYear?.[0] ?? (dayOf(thisYear, month) > today ? thisYear - 1 : thisYear));
    return { from: dayOf(year, month, first), until: dayOf(year, month + months, last + 1), at, text };
  };
  for (const locale of LOCALES) {
    const format = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
    for (let month = 0; month < 12; month++) {
      const name = fold(format.format(Date.UTC(2000, month)));
      const at = findWords(folded, name);
      const before = folded.slice(0, at);
      if (at < 0 || (name === 'may' && !/\b(?:in|of|early|mid|late|last|since|\d+)[ -]$/.test(before))) continue;
      const day = Number(
        (/\b(\d\d?)(?:\.|st|nd|rd|th)? $/.exec(before) ?? /^ (\d\d?)(?!\d)/.exec(folded.slice(at + name.length)))?.[1],
      );
      if (day) return latest(at, name, month, day - 1, day + 1);
      for (const [third, pattern] of THIRDS_OF_A_MONTH.entries()) {
        const [cue] = pattern.exec(before) ?? [];
        if (cue) return latest(at - cue.length, cue + name, month, 10 * third - 1, 10 * third + 12);
      }
      return latest(at, name, month, 1, 0, 1);
    }
  }
  const other = /\b(?:q([1-4])|christmas|weihnachten)\b/.exec(folded);
  if (other?.[1]) return latest(other.index, other[0], 3 * Number(other[1]) - 3, 1, 0, 3);
  if (other) return latest(other.index, other[0], 11, 23, 25);
  return typedYear ? latest(typedYear.index, typedYear[0], 0, 1, 0, 12) : undefined;
}

function periodIn(folded: string, { now, timeZone }: Today): (Period & { text: string }) | undefined {
  const today = localTime(now, timeZone).date;
  const days = namedDays(folded, today) ?? relativeDays(folded, today);
  if (!days) return undefined;
  const lead = folded.slice(0, days.at);
  const start = (date: string, shift = 0): number => instantOf(addDays(date, shift), 0, timeZone);
  const [isJust, { from, until }] = [JUST.test(lead), days];
  const text = `${SINCE.exec(lead) ?? UNTIL.exec(lead) ?? ''}${days.text}`;
  if (SINCE.test(lead)) return { text, after: start(from), before: isJust ? start(until, 10) : undefined };
  if (UNTIL.test(lead)) return { text, after: isJust ? start(from, -10) : undefined, before: start(from, 1) };
  return { text, after: start(from), before: start(until) };
}

// The whole question.

const OWN_MAIL =
  /\b(?:did|have) i (?!get|receive|have|hear)\w|\bi (?:sent|wrote|said|told|asked|promised)\b|\bhabe ich\b/;
const LATEST =
  /\b(?:now|still|latest|current(?:ly)?|these days|end(?:ed)? up|final(?:ly)?|newest|most recent|jetzt|aktuell\w*|noch)\b/;
const WANTS: [RegExp, Fact['kind'][]][] = [
  [/\b(?:how much|price\w*|costs?|pay|owes?|fees?|amount|total|wie ?viel|kostet|combien|cuanto)\b/, ['amount']],
  [/\b(?:when|what (?:date|day|time)|deadline|due|wann|quand|cuando)\b/, ['date', 'time']],
  [/\b(?:number|phone|address|iban|nummer|adresse|numero)\b/, ['address']],
];
/** "The meeting in March" may be about the month and not from it, so a period's words still count a little. */
const WEIGHT = { ofPeriod: 0.3, ofEarlierQuestion: 0.6 };

/** When there are too many, short words go first, as they tend to be the common ones. Names stay. */
function strongest(terms: Term[], question: string): Term[] {
  const isName = ({ word }: Term): boolean => !question.includes(word) || /\d/.test(word);
  const worth = (term: Term): number => term.weight * (isName(term) ? 20 : Math.min(term.word.length, 10));
  const distinct = terms.filter((term, index) => terms.findIndex(({ forms }) => forms.includes(term.word)) === index);
  const kept = [...distinct].sort((a, b) => worth(b) - worth(a)).slice(0, MOST_TERMS);
  return distinct.filter((term) => kept.includes(term));
}

/** `earlier` is what was asked before, for a follow-up such as "and when is it due?". */
export function readQuestion(question: string, today: Today, earlier = ''): Query {
  const folded = fold(question);
  const period = periodIn(folded, today);
  const ofPeriod = termsIn(period?.text ?? '').map(({ word }) => word);
  const own = termsIn(question).flatMap((term) => {
    const place = ofPeriod.indexOf(fold(term.word));
    if (place < 0) return [term];
    return place === ofPeriod.length - 1 ? [{ ...term, forms: [term.word], weight: WEIGHT.ofPeriod }] : [];
  });
  return {
    terms: strongest([...own, ...termsIn(earlier, WEIGHT.ofEarlierQuestion)], `${question} ${earlier}`),
    period: period && { after: period.after, before: period.before },
    periodText: period?.text,
    isAboutOwnMail: OWN_MAIL.test(folded),
    wantsLatest: LATEST.test(folded),
    wants: WANTS.flatMap(([cue, kinds]) => (cue.test(folded) ? kinds : [])),
  };
}
