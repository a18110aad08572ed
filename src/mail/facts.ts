// Finds the amounts, quantities, dates, times, links and addresses in a text, and tells whether a source states the same values.

import { fold, normalized, wordsOf } from './text';

export type FactKind = 'amount' | 'quantity' | 'date' | 'time' | 'link' | 'address';

/** What a stretch of text says, as keys that are equal whenever the values are. */
interface Meaning {
  /** More than one where the writing is ambiguous, as in 3/4/2027. */
  values: string[];
  /** What follows from it: a full date gives its weekday. */
  implies?: string[];
  /** Vaguer statements that still back it: "3 March" backs "3 March 2027". */
  accepts?: string[];
  /** Statements that back it together: the two ends of "3-5 March". */
  parts?: string[];
}

interface Reader {
  kind: FactKind;
  /** Global. It sees text without accents or full-width forms. */
  pattern: RegExp;
  /** Undefined when the match proves to be no fact. */
  read(match: RegExpMatchArray): Meaning | undefined;
}

/** Something in a draft that would do harm if it were invented. Phone and account numbers count as addresses. */
export interface Fact {
  kind: FactKind;
  text: string;
}

interface FoundFact extends Fact, Meaning {
  index: number;
}

/** "[text](link)" is a link, not a gap. */
const GAP = /\[[^[\]]{0,300}\](?!\()/g;

/** Some facts are known only by the words around them ("at 3", "on 3/4", "Fri 9"), which their own text lacks. */
const CONTEXTS = [
  ['', ''],
  ['at ', ''],
  ['a ', ''],
  ['on ', ' 1'],
  ['am ', ''],
  ['the ', ''],
  ['(', ')'],
  ['costs ', ''],
];

let readers: Reader[] | undefined;
let barePrice: Reader | undefined;

/** Drops accents and full-width forms, one character for one, so that positions hold. */
function simplified(text: string): string {
  return text.replace(/[\u00a0\u00c0-\u017f\u2009\u202f\u3000\uff01-\uff5e\uffe5]/g, (each) =>
    each.normalize('NFKD').charAt(0),
  );
}

const blank = (text: string): string => '\0'.repeat(text.length);

/** Each reader takes its facts out of the text, so that no later one reads the 2027 of a date as a price. */
function scan(text: string): { found: FoundFact[]; rest: string } {
  readers ??= [
    ...ADDRESS_READERS,
    ...amountReaders(),
    ...dateReaders(),
    ...timeReaders(),
    ...quantityReaders(),
    ...numberedAddressReaders(),
  ];
  barePrice ??= barePriceReader();
  const found: FoundFact[] = [];
  let rest = simplified(text);
  for (const reader of [...readers, barePrice]) {
    const { kind, pattern, read } = reader;
    const pieces: string[] = [];
    let end = 0;
    for (const match of rest.matchAll(pattern)) {
      const { 0: written, index = 0 } = match;
      const meaning = read(match);
      if (!meaning) continue;
      pieces.push(rest.slice(end, index), blank(written));
      end = index + written.length;
      found.push({ kind, text: text.slice(index, end).replace(/ ?\n/g, ' '), index, ...meaning });
    }
    // A bare price stays in the text, where a source's headings may yet give it a currency.
    if (reader !== barePrice) rest = pieces.join('') + rest.slice(end);
  }
  return { found, rest };
}

const SCANS_KEPT = 1000;
const scans = new Map<string, ReturnType<typeof scan>>();

/** Checking a draft reads the same sentences once for each of its facts. */
function scanOnce(text: string): ReturnType<typeof scan> {
  if (scans.size >= SCANS_KEPT) scans.clear();
  const result = scans.get(text) ?? scan(text);
  scans.set(text, result);
  return result;
}

/** In order of appearance, each once. What stands in [square brackets] is a gap for the owner, and claims nothing. */
export function findFacts(text: string): Fact[] {
  const found = [...scanOnce(normalized(text, 'NFC').replace(GAP, blank)).found].sort((a, b) => a.index - b.index);
  return [...new Map(found.map(({ kind, text }) => [text, { kind, text }])).values()];
}

function meaningOf({ kind, text }: Fact): Meaning | undefined {
  for (const [before, after] of CONTEXTS) {
    const match = scanOnce(`${before}${text}${after}`).found.find((each) => each.kind === kind);
    if (match) return match;
  }
  return undefined;
}

/** What a fact may mean, the likeliest first: "date 2026-5-4", "date 12-22", "EUR 1250". */
export function readingsOf(fact: Fact): string[] {
  return meaningOf(fact)?.values ?? [];
}

const DAY = 86_400_000;
/** A date without a year lies ahead, unless it is as recent as this. */
const RECENT_DAYS = 60;

/** The days, as YYYY-MM-DD, that a date may mean in a text written on `today`. None for a bare weekday or month. */
export function daysMeant(fact: Fact, today: string): string[] {
  const [year = 0, month = 0, dayOfMonth = 0] = today.split('-').map(Number);
  const { values = [], parts = values } = (fact.kind === 'date' && meaningOf(fact)) || {};
  const instantOf = (value: string): number | undefined => {
    const [a = 0, b = 0, c] = (value.match(/\d+/g) ?? []).map(Number);
    if (value.startsWith('day'))
      return Date.UTC(year, month - 1 + (value.includes('month') ? b : +(a < dayOfMonth)), a);
    if (!value.startsWith('date')) return undefined;
    if (c !== undefined) return Date.UTC(a, b - 1, c);
    return [year - 1, year, year + 1]
      .map((each) => Date.UTC(each, a - 1, b))
      .find((instant) => instant >= Date.parse(today) - RECENT_DAYS * DAY);
  };
  return parts
    .flatMap((value) => instantOf(value) ?? [])
    .map((instant) => new Date(instant).toISOString().slice(0, 10));
}

/** Reads a source once, to check many facts against it. Values are compared, not spellings. */
export function supportIn(sourceText: string): (fact: Fact) => boolean {
  const { found, rest } = scanOnce(normalized(sourceText, 'NFC'));
  const stated = found.flatMap(({ values, implies = [] }) => [...values, ...implies]);
  const known = new Set([...stated, ...bareAmounts(rest)]);
  const isKnown = (value: string): boolean => known.has(value);
  return (fact) => {
    const { values = [], accepts = [], parts } = meaningOf(fact) ?? {};
    return parts ? parts.every(isKnown) : [...values, ...accepts].some(isKnown);
  };
}

export function isSupported(fact: Fact, sourceText: string): boolean {
  return supportIn(sourceText)(fact);
}

// Links, addresses, and phone and account numbers.

const EMAIL = /(?<![\w.+-])[\w.+'-]{1,64}@((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})/gi;
const WEB_ADDRESS = /\b(?:https?:\/\/|www\.)(?:(?![<>"\]|])[!-~]){0,2000}[\w/=#%&-]/gi;
/** Two-letter endings that usually name a kind of file are left out. */
const BARE_DOMAIN =
  /(?<![\w.@/-])(?:[A-Za-z\d-]{1,63}\.){1,8}(?:[a-z]{2,24}(?=\/\w)|com|org|net|edu|gov|info|biz|app|dev|shop|store|online|site|tech|cloud|xyz|top|link|click|example|test|invalid|(?!md|js|ts|py|sh|gz|rb|rs)(?<!\b[a-z]\.)[a-z]{2})\b(?:[/?](?:(?![<>"\]|,])[!-~]){0,2000}[\w/=#%&-])?/g;
const IBAN = /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g;
const LONG_NUMBER = /(?<![\w+])(?:\+|\()?\d(?:(?:[ .-]| ?[(/] ?|\)[ -]?)?\d){6,22}(?!\d)/g;

const STREETS = [
  /\b\d{1,5}[A-Za-z]?,? (?:(?:[A-Z][\w'.]{0,20}|\d{1,3}(?:st|nd|rd|th)) ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Boulevard|Blvd|Way|Square|Place|Court|Parkway|STREET|ST|AVENUE|AVE|ROAD|RD|LANE)\b/g,
  /\b(?:[A-Z][a-zß]{1,25}[ -](?:Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee)|[A-Z][a-zß-]{1,25}(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht)) ?\d{1,4}[a-z]?\b/g,
  /\b\d{1,4}(?: bis)?,? (?:[Rr]ue|[Aa]venue|[Bb]oulevard|[Qq]uai|[Cc]hemin|[Ii]mpasse) (?:(?:de|du|des|la) |[ld]['’]){0,2}[A-Z][\w-]{1,25}/g,
  /\b(?:[Cc]alle|[Aa]venida|Plaza|Paseo|Via|Piazza|Rua) (?:(?:de|del|la|da|do|della) ){0,2}(?:[A-Z][a-z]{1,20},? ){1,3}\d{1,4}\b/g,
  /\d{1,2}丁目\d{1,3}(?:[-番]\d{1,3})?号?|〒 ?\d{3}-\d{4}/g,
];
const STREET_WORDS = /(?:strasse|str)\b|\b(?:street|st|avenue|ave|road|rd|lane|ln|boulevard|blvd)\b/g;
const SHORT_STREET_WORDS: Record<string, string> = {
  strasse: 'str',
  street: 'st',
  avenue: 'ave',
  road: 'rd',
  lane: 'ln',
  boulevard: 'blvd',
};

function readLink([written]: RegExpMatchArray): Meaning {
  const [, site = '', path = '', query = ''] = /^(?:https?:\/\/)?(?:www\.)?([^/?#]*)([^?#]*)(.*)/i.exec(written) ?? [];
  const host = `link ${site.toLowerCase()}`;
  const page = host + path.replace(/\/$/, '');
  return { values: [page + query], implies: [page, host] };
}

function readEmail([written, domain = '']: RegExpMatchArray): Meaning {
  return { values: [`email ${written.toLowerCase().replace(/^'/, '')}`], implies: [`link ${domain.toLowerCase()}`] };
}

/** A phone number is the same with its country code and without. */
function readLongNumber([written]: RegExpMatchArray): Meaning | undefined {
  const isYearSpan = /^\(?(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$/.test(written);
  if (isYearSpan || /^\d+\.\d+$|^\d{1,3}(?:\.\d{3})+$/.test(written)) return undefined;
  const digits = written.replace('(0)', '').replace(/\D/g, '');
  const significant = digits.replace(/^0+/, '');
  if (!/^\(?(?:\+|00)/.test(written))
    return { values: [`digits ${significant}`], implies: [`national ${significant}`] };
  const national = [1, 2, 3].map((codeLength) => significant.slice(codeLength));
  return {
    values: [`digits ${significant}`],
    implies: national.map((each) => `digits ${each}`),
    accepts: national.map((each) => `national ${each}`),
  };
}

function readStreet([written]: RegExpMatchArray): Meaning {
  const short = fold(written).replace(STREET_WORDS, (word) => SHORT_STREET_WORDS[word] ?? word);
  const name = wordsOf(short.replace(/[\d丁目番号]/g, '')).join('');
  return { values: [`street ${name} ${short.match(/\d+/g)?.join('-')}`] };
}

/** These hold digits that must not be read as anything else. */
const ADDRESS_READERS: Reader[] = [
  { kind: 'link', pattern: WEB_ADDRESS, read: readLink },
  { kind: 'address', pattern: EMAIL, read: readEmail },
  { kind: 'link', pattern: BARE_DOMAIN, read: readLink },
  { kind: 'address', pattern: IBAN, read: ([iban]) => ({ values: [`iban ${iban.replace(/ /g, '')}`] }) },
];

/** These would swallow a date or an amount, so they read what is left. */
function numberedAddressReaders(): Reader[] {
  return [
    ...STREETS.map((pattern): Reader => ({ kind: 'address', pattern, read: readStreet })),
    { kind: 'address', pattern: LONG_NUMBER, read: readLongNumber },
  ];
}

// Amounts of money, and percentages.

const DOLLARS = ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'MXN'];

/** How each unit is written, and what it may stand for. Any other unit is its own code. */
const UNITS: [string, string[]][] = [
  ['US\\$', ['USD']],
  ['CA?\\$', ['CAD']],
  ['AU?\\$', ['AUD']],
  ['R\\$|reais', ['BRL']],
  ['\\$|dollars?|dolar(?:es)?|ドル|美元', DOLLARS],
  ['€|euros?|ユーロ|欧元', ['EUR']],
  ['£|pounds?|pfund', ['GBP']],
  ['¥', ['JPY', 'CNY']],
  ['円|yen|日元', ['JPY']],
  ['元|yuan|RMB', ['CNY']],
  ['₹|rupees?', ['INR']],
  ['francs?|franken', ['CHF']],
  ['%|per ?cent|prozent|pour ?cent|por ciento|パーセント', ['%']],
];
const CODES = 'USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SGD|HKD|MXN|CNY|INR|BRL|SEK|NOK|DKK|PLN|CZK|ZAR|KRW';

const SCALES: [RegExp, number][] = [
  [/^(?:k|thousand|千)$/i, 1e3],
  [/^万$/, 1e4],
  [/^(?:m|mio\.?|million(?:s|en)?|millones)$/i, 1e6],
  [/^[億亿]$/, 1e8],
  [/^(?:bn|billion|mrd\.?)$/i, 1e9],
];
const SCALE = '(?:k|m|bn| (?:thousand|million(?:s|en)?|millones|billion|mio\\.?|mrd\\.?))(?![a-z])|[千万億亿]';
const NUMBER =
  "(?:\\d{1,3}(?:,\\d\\d){1,3},\\d{3}|\\d{1,3}(?:[.,' ]\\d{3}){1,5}(?!\\d)|\\d{1,15})(?:[.,]\\d{1,4}(?!\\d)|[.,]-)?";
const PRICE_WORD =
  /(?:price[ds]?|costs?|total|rate|fee|amount|preis|kostet|betrag|prix|tarif|precio|価格|料金)\D{0,16}$/i;

/** The last separator is the decimal mark, unless exactly three digits follow it. */
export function numberIn(written: string): number {
  const digits = written.replace(/[.,]-$|[' ]/g, '');
  const [, whole = digits, mark = '', fraction = ''] = /^(.*)([.,])(\d+)$/.exec(digits) ?? [];
  const isGrouping = fraction.length === 3 && whole !== '0' && !whole.includes(mark === '.' ? ',' : '.');
  return Number(`${whole.replace(/\D/g, '')}${isGrouping ? '' : '.'}${fraction}`);
}

function unitsOf(written: string): string[] {
  return UNITS.find(([spelling]) => new RegExp(`^(?:${spelling})$`, 'i').test(written))?.[1] ?? [written.toUpperCase()];
}

function unitPattern(): string {
  return `(?<![a-z])(?:${CODES}|${UNITS.map(([spelling]) => spelling).join('|')})(?![a-z])|[$€£¥₹]`;
}

/** In English, German, French and Spanish. A word's value is its place in the row. */
const SMALL_NUMBERS = `zero one|ein|eine|eins|un|une|uno|una two|zwei|deux|dos three|drei|trois|tres four|vier|quatre|cuatro
  five|funf|cinq|cinco six|sechs|seis seven|sieben|sept|siete eight|acht|huit|ocho nine|neun|neuf|nueve ten|zehn|dix|diez
  eleven|elf|onze twelve|zwolf|douze|doce thirteen|treize|trece fourteen|quatorze|catorce fifteen|quinze|quince sixteen
  seventeen eighteen nineteen`;
const TENS = `twenty|zwanzig|vingt|veinte thirty|dreißig|trente|treinta forty|vierzig|quarante|cuarenta
  fifty|funfzig|cinquante|cincuenta sixty|sechzig|soixante|sesenta seventy|siebzig|setenta
  eighty|achtzig|quatre-vingts|quatre-vingt|ochenta ninety|neunzig|noventa`;
const MULTIPLES = {
  100: 'hundred|hundert|cents|cent|cientos|ciento|cien',
  1000: 'thousand|tausend|mille|mil',
  1000000: 'million',
};

let numberWords: Map<string, number> | undefined;

/** The longest first, so that "sixty" is not read as "six". */
function allNumberWords(): Map<string, number> {
  const rows = [
    ...SMALL_NUMBERS.split(/\s+/).map((row, at) => [row, at] as const),
    ...TENS.split(/\s+/).map((row, at) => [row, 20 + 10 * at] as const),
    ...Object.entries(MULTIPLES).map(([value, row]) => [row, Number(value)] as const),
  ];
  const words = rows.flatMap(([row, value]) => row.split('|').map((word) => [word, value] as const));
  return new Map(words.sort(([a], [b]) => b.length - a.length));
}

function numberWordPattern(): string {
  numberWords ??= allNumberWords();
  return `(?:${[...numberWords.keys()].join('|')})`;
}

/** "two hundred and fifty", "zweihundert" */
function spelledNumberPattern(): string {
  return `\\b${numberWordPattern()}(?:(?: and | y | et |und|[ -])?${numberWordPattern()}){0,7}`;
}

function numberOrWords(written: string): number {
  if (/\d/.test(written)) return numberIn(written);
  let [thousands, rest] = [0, 0];
  for (const word of written.toLowerCase().match(new RegExp(numberWordPattern(), 'g')) ?? []) {
    const value = numberWords?.get(word) ?? 0;
    if (value >= 1000) [thousands, rest] = [thousands + (rest || 1) * value, 0];
    else rest = value === 100 ? (rest || 1) * 100 : rest + value;
  }
  return thousands + rest;
}

function readAmount({ groups = {}, input = '', index = 0 }: RegExpMatchArray): Meaning {
  const { unit = '', code, number = '', scale = '', rest = '0', otherEnd, coin } = groups;
  const factor = coin ? 0.01 : (SCALES.find(([spelling]) => spelling.test(scale.trim()))?.[1] ?? 1);
  const scaled = (written: string): number => Number((numberOrWords(written) * factor + numberIn(rest)).toFixed(4));
  const value = scaled(number);
  const coinUnits = /^p/i.test(coin ?? '') ? ['GBP'] : ['EUR', ...DOLLARS];
  const units = coin ? coinUnits : unitsOf(code ?? unit);
  const inUnits = (amount: number): string[] => units.map((each) => `${each} ${amount}`);
  if (otherEnd) {
    const ends = [value, scaled(otherEnd)];
    return { values: [], implies: ends.flatMap(inUnits), parts: ends.map((end) => `${units[0]} ${end}`) };
  }
  // In the row "Lamp,12,49 €" the comma may separate two cells.
  const [, cell, lastCell] = (input[index - 1] === ',' && /^([\d.]+),([\d.]+)$/.exec(number)) || [];
  return {
    values: inUnits(value),
    implies: [
      ...(units.includes('%') ? [] : [`any ${value}`]),
      ...(cell && lastCell ? [`number ${numberIn(cell)}`, ...inUnits(numberIn(lastCell))] : []),
    ],
    accepts: units.includes('%') ? [] : [`number ${value}`],
  };
}

function amountReaders(): Reader[] {
  const unit = `(?<unit>${unitPattern()})`;
  // A range, as in "$10-20".
  const quantity = `(?:(?<otherEnd>${NUMBER})[-–](?=[1-9]))?(?<number>${NUMBER})(?<scale>${SCALE})?(?<rest>(?<=万)\\d,?\\d{0,3})?`;
  const patterns = [
    // In "5 € 10 €" and "10% 20%" the sign belongs to the number before it.
    `(?<![\\d.,] ?(?=%)|\\d)${unit}(?<!%|[円元]|[a-z]{4}) ?${quantity}(?! ?[€£%])(?![.,]?\\d+ ?[€£%])(?: ?(?<code>${CODES})\\b)?`,
    `(?<!\\d|\\d[.,](?=\\d{1,3}\\D))${quantity} ?${unit}`,
    `(?<number>${spelledNumberPattern()}) ${unit}(?<![$€£¥₹])`,
    `(?<![\\w.,:])(?<number>\\d{1,2}(?:\\.\\d{1,2})?|${spelledNumberPattern()}(?= ))(?<coin>p(?!\\.m)| ?(?:pence|cents?|ct|¢))(?!\\w)`,
  ];
  return patterns.map((source) => ({ kind: 'amount', pattern: new RegExp(source, 'gi'), read: readAmount }));
}

const TAX =
  ' ?(?:(?:plus|\\+|ex|excl?\\.?|excluding|incl?\\.?|including|zzgl\\.|inkl\\.|mas) ?(?:vat|tax|gst|mwst|ust|iva)|netto|brutto|ht|ttc)\\b';

/** A number that can only be money, though it has no currency: "250 plus VAT", "1,250.00", "it costs 40". */
function barePriceReader(): Reader {
  const afterPriceWord = '(?<=\\b(?:costs?|kostet|comes to|(?:price|total|fee|rate) (?:is|of|would be|will be)) )';
  const withCents = "(?:\\d{1,3}(?:[.,']\\d{3}){1,4}|\\d{1,9})[.,]\\d\\d";
  const forms = [
    `(?:${NUMBER})${TAX}`,
    `(?<!(?:version|section|clause|v) ?)${withCents}`,
    `${afterPriceWord}${NUMBER}(?! ?(?:times|of)\\b)`,
  ];
  return {
    kind: 'amount',
    pattern: new RegExp(`(?<![\\w.,])(?=\\d)(?:${forms.join('|')})(?![.,]?\\w)`, 'gi'),
    read: ([written]) => {
      const number = written.replace(/[^\d]+$/, '');
      // "10.30" may be a time of day.
      const [, hour, minute] = /^(\d\d?)\.(\d\d)$/.exec(number) ?? [];
      return { values: [`any ${numberIn(number)}`], accepts: hour ? [`time ${Number(hour)}:${Number(minute)}`] : [] };
    },
  };
}

function bareNumbersIn(line: string): number[] {
  return [...line.matchAll(/\d+(?:[.,']\d+)*/g)].flatMap(({ 0: written, index = 0 }) => {
    const before = line.slice(Math.max(0, index - 30), index);
    const after = line.slice(index + written.length, index + written.length + 30);
    const opensCell = /(?:^|[,;|\t:=]| {2}| [-–])[ "*]*$/.test(before);
    const closesCell = /^[ "*]*(?:$|[,;|\t\r])|^ {2}/.test(after);
    const whole = /^\d+(?:[.,']\d{2,3})*(?:[.,]\d+)?$/.test(written) ? [numberIn(written)] : [];
    const isPrice = (opensCell && closesCell) || /[.,]\d\d$/.test(written) || PRICE_WORD.test(before);
    // In a row such as "Desk,12,490" the commas may separate cells.
    const isCommaRow = before.endsWith(',') || /^,\S/.test(after) || whole.length === 0;
    return [...(isPrice ? whole : []), ...(isCommaRow ? written.split(',').map(numberIn) : [])];
  });
}

/** Price lists leave out the unit. A number counts where it stands as a price does, not as in "49 people came". */
function bareAmounts(text: string): string[] {
  const unit = new RegExp(unitPattern(), 'gi');
  let inHeading: string[] = [];
  return text.split('\n').flatMap((line) => {
    const inLine = [...new Set(line.match(unit))].flatMap(unitsOf);
    if (!/[\d\0]/.test(line) && !/^[-|: ]{3,}\r?$/.test(line)) inHeading = inLine;
    const named = inLine.length > 0 ? inLine : inHeading;
    const units = new Set(named.every((each) => each === '%') ? [...named, 'number'] : named);
    return bareNumbersIn(line).flatMap((value) => [...units, 'any'].map((each) => `${each} ${value}`));
  });
}

// Weights, measures and lengths of time.

/** How each is written, the measure that it is compared in, and how many of those it is. */
const MEASURES: [string, string, number][] = [
  ['kgs?|kilos?|kilogram(?:me?)?s?', 'grams', 1000],
  ['g|gram(?:me?)?s?', 'grams', 1],
  ['tonnes?|tons?|tonnen', 'grams', 1e6],
  ['lbs?', 'ounces', 16],
  ['oz|ounces?', 'ounces', 1],
  ['l|lit(?:re|er|ro)s?', 'millilitres', 1000],
  ['ml', 'millilitres', 1],
  ['km', 'millimetres', 1e6],
  ['met(?:re|er|ro)s?', 'millimetres', 1000],
  ['cm', 'millimetres', 10],
  ['mm', 'millimetres', 1],
  ['miles?', 'miles', 1],
  ['min(?:ute[sn]?|utos|s)?', 'minutes', 1],
  ['hours?|hrs?|stunden?|heures|horas', 'minutes', 60],
  [
    '(?:(?:working|business|calendar) )?days?|(?:werk|arbeits)?tagen?|jours|dias|giorni|dagen|営業日|日間|个工作日',
    'days',
    1,
  ],
  ['weeks?|wochen?|semaines?|semanas?|settimane|weken|週間', 'days', 7],
  ['months?|monat(?:en?)?|mois|meses|mesi|maanden|[かヶ]月|个月', 'months', 1],
  ['years?|jahr(?:en?)?|ans|anos|anni', 'months', 12],
];

function readQuantity({ 0: written, groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { from, number = '', measure = '' } = groups;
  // "One day" is no length of time, and "une semaine" is as often "a week".
  if (/^(?:one day|une?\b|una\b|ein)/i.test(written)) return undefined;
  const [, name, size = 1] = MEASURES.find(([spelling]) => new RegExp(`^(?:${spelling})$`, 'i').test(measure)) ?? [];
  const [start, end] = [from ?? number, number].map((each) => Number((numberOrWords(each) * size).toFixed(3)));
  // "5 to 7 days" backs "within 7 days", but not "in 5 days".
  return { values: [from ? `${name} ${start}-${end}` : `${name} ${end}`], implies: [`${name} ${end}`] };
}

function quantityReaders(): Reader[] {
  const number = `${NUMBER}|${spelledNumberPattern()}(?=[ -])`;
  const measures = MEASURES.map(([spelling]) => spelling).join('|');
  const source = `(?<![\\w.,])(?:(?<from>${number})(?: ?[-–〜] ?| (?:to|or|bis|a) ))?(?<number>${number})[ -]?(?<measure>${measures})(?![\\w'’])`;
  return [{ kind: 'quantity', pattern: new RegExp(source, 'gi'), read: readQuantity }];
}

// Dates and times of day.

const MONTHS = [
  'january|januar|janvier|enero|gennaio|janeiro|januari|janv|jan|ene',
  'february|februar|fevrier|febrero|febbraio|fevereiro|februari|fevr|feb',
  'march|marz|maerz|mars|marzo|marco|maart|mar',
  'april|avril|abril|aprile|apr|avr|abr',
  'may|mai|mayo|maggio|maio|mei',
  'june|juni|juin|junio|giugno|junho|jun',
  'july|juli|juillet|julio|luglio|julho|juil|jul',
  'august|aout|agosto|augustus|aug',
  'september|septembre|septiembre|settembre|setembro|sept|sep',
  'october|oktober|octobre|octubre|ottobre|outubro|oct|okt',
  'november|novembre|noviembre|novembro|nov',
  'december|dezember|decembre|diciembre|dicembre|dezembro|dec|dez|dic',
];

/** Sunday first. */
const WEEKDAYS = [
  'sundays?|sonntags?|dimanche|domingo|domenica|zondag|日曜日?|星期[日天]|周日',
  'mondays?|montags?|lundi|lunes|lunedi|segunda-feira|maandag|月曜日?|(?:星期|周)一',
  'tuesdays?|dienstags?|mardi|martes|martedi|terca-feira|dinsdag|火曜日?|(?:星期|周)二',
  'wednesdays?|mittwochs?|mercredi|miercoles|mercoledi|quarta-feira|woensdag|水曜日?|(?:星期|周)三',
  'thursdays?|donnerstags?|jeudi|jueves|giovedi|quinta-feira|donderdag|木曜日?|(?:星期|周)四',
  'fridays?|freitags?|vendredi|viernes|venerdi|sexta-feira|vrijdag|金曜日?|(?:星期|周)五',
  'saturdays?|samstags?|samedi|sabado|sabato|zaterdag|土曜日?|(?:星期|周)六',
];
const SHORT_WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

function indexIn(names: string[], written: string): number {
  return names.findIndex((spellings) => new RegExp(`^(?:${spellings})$`, 'i').test(written));
}

function dayMeaning(
  year: number | undefined,
  month: number,
  day: number,
): Required<Omit<Meaning, 'parts'>> | undefined {
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  const inAnyYear = `date ${month}-${day}`;
  const yearless = `${inAnyYear} of no year`;
  if (year === undefined) return { values: [inAnyYear], implies: [yearless, `day ${day}`], accepts: [] };
  const weekday = new Date(Date.UTC(year, month - 1, day)).getUTCDay();
  return {
    values: [`date ${year}-${month}-${day}`],
    implies: [inAnyYear, `day ${day}`, `month ${year}-${month}`, `weekday ${weekday}`],
    accepts: [yearless],
  };
}

function readDate({ groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { year, month = '', day, lastDay, eitherOrder } = groups;
  const fullYear = year === undefined ? undefined : Number(year.padStart(4, '20'));
  const monthNumber = Number(month) || indexIn(MONTHS, month) + 1;
  if (day === undefined) return { values: [`month ${fullYear}-${monthNumber}`] };
  const swapped = eitherOrder || monthNumber > 12 ? dayMeaning(fullYear, Number(day), monthNumber) : undefined;
  const readings = [dayMeaning(fullYear, monthNumber, Number(day)), swapped].flatMap((reading) => reading ?? []);
  if (readings.length === 0 || Number(lastDay) > 31 || Number(lastDay) < 1) return undefined;
  const all = (key: 'values' | 'implies' | 'accepts'): string[] => readings.flatMap((reading) => reading[key]);
  if (lastDay === undefined) return { values: all('values'), implies: all('implies'), accepts: all('accepts') };
  const parts = [day, lastDay].map((end) => `date ${monthNumber}-${Number(end)}`);
  const last = dayMeaning(fullYear, monthNumber, Number(lastDay));
  return {
    values: [],
    parts,
    implies: [...readings, last].flatMap((end) => (end ? [...end.values, ...end.implies] : [])),
  };
}

function readWeekday([written]: RegExpMatchArray): Meaning {
  const short = SHORT_WEEKDAYS.indexOf(written.slice(0, 3));
  return { values: [`weekday ${short >= 0 ? short : indexIn(WEEKDAYS, written)}`] };
}

function dateReaders(): Reader[] {
  const month = `(?<month>${MONTHS.join('|')})\\b`;
  const ordinal = '(?:st|nd|rd|th|er|º)?';
  const days = `(?<day>\\d{1,2})${ordinal}(?:\\.? ?[-–] ?(?<lastDay>\\d{1,2})${ordinal}\\b)?`;
  // Mail is wrapped wherever a line is full, but a line that starts "2. " is an item of a list.
  const space = '(?: ?\\n(?!\\d{1,2}[.)] )| )';
  const year = `(?:\\.?,?${space}(?:del? )?(?<year>(?:19|20)\\d\\d)\\b)`;
  const dates = [
    '(?<![\\d.-])(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})(?!\\d)',
    '(?:(?<year>\\d{4})年)?(?<month>\\d{1,2})月 ?(?<day>\\d{1,2})[日号]',
    '(?<![\\d.])(?<day>\\d{1,2})\\.(?<month>\\d{1,2})\\.(?<year>(?:19|20)\\d\\d|(?<=\\d\\d\\.\\d\\d\\.)\\d\\d)(?!\\.?\\d)',
    '(?<![\\d/-])(?<day>\\d{1,2})(?<eitherOrder>[/-])(?<month>\\d{1,2})\\k<eitherOrder>(?<year>(?:19|20)?\\d\\d)(?![/-]?\\d)',
    '(?<=\\b(?:am|bis|zum|vom|ab|den|\\w{2,7}tag,?|mittwoch,?) )(?<day>\\d{1,2})\\.(?<month>\\d{1,2})\\.(?!\\d)',
    '(?<=\\b(?:on|by|until|before|due|le|el|\\w{3,6}day,?) )(?<day>\\d{1,2})(?<eitherOrder>/)(?<month>\\d{1,2})(?![/\\d])',
    '(?<![\\d/])(?<month>\\d{1,2})/(?<day>\\d{1,2})(?=\\([月火水木金土日]|まで|に)',
    `(?<![\\w:.,])${days}\\.?(?:${space}|-)?(?:(?:of|de)${space})?${month}(?! (?:be|have|not)\\b)(?!(?<=\\nmay) (?:i|we)\\b)${year}?`,
    `\\b${month}\\.?${space}(?:the )?${days}\\b(?![:.,]\\d)${year}?`,
    `\\b${month}${year}`,
  ];
  const reader = (pattern: RegExp, read: Reader['read']): Reader => ({ kind: 'date', pattern, read });
  return [
    ...dates.map((source) => reader(new RegExp(source, 'gi'), readDate)),
    reader(
      /\b(\d{1,2})(?:st|nd|rd|th|er|\.)? (?:(of this month|dieses monats|de ce mois|de este mes)|of next month|(?:des )?nachsten monats|du mois prochain|del (?:mes que viene|proximo mes))/gi,
      ([, day, isThisMonth]) => ({ values: [`day ${Number(day)} month ${isThisMonth ? 0 : 1}`] }),
    ),
    reader(/(?<=\bthe )(\d{1,2})(?:st|nd|rd|th)\b(?! (?!at|or|and|to|is|works|if|would)\w)/gi, ([, day]) => ({
      values: [`day ${Number(day)}`],
    })),
    reader(new RegExp(`(?<![a-z](?=[a-z]))(?:${WEEKDAYS.join('|')})(?!(?<=[a-z])[a-z])`, 'gi'), readWeekday),
    // Only before a number or a date that has been read, since "Sun" and "Mon" are also words.
    reader(/\b(?:Sun|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat)\b(?=\.?,? [\d\0])/g, readWeekday),
    reader(/(?<=\()[日月火水木金土](?=\))/g, ([day]) => ({ values: [`weekday ${indexIn(WEEKDAYS, `${day}曜`)}`] })),
  ];
}

const HALF = '(?<half>[ap])(?:m\\b|\\.m\\b\\.?)';
const START = '(?<![\\d:.,])(?<hour>\\d{1,2})';
const UNTIL = ' ?(?:-|–|to|and|or|bis|und) ?';

const TIMES = [
  // The start of "2-3pm" or "9 bis 17 Uhr" borrows its meaning from the end.
  `${START}(?=${UNTIL}\\d{1,2}(?:[:.]\\d\\d)? ?(?:[ap]\\.?m|uhr)\\b)`,
  `${START}(?:[:.](?<minute>\\d\\d)(?::\\d\\d)?)? ?${HALF}(?! \\d{1,2}\\.)`,
  `${START}(?:[:.](?<minute>\\d\\d))? ?(?<exact>uhr|uur)\\b`,
  '(?<half>午前|午後|上午|下午|晚上)?(?<!\\d)(?<hour>\\d{1,2})[時点](?!間)(?:(?<minute>\\d{1,2})分|(?<halfPast>半))?',
  '(?<half>午前|午後|上午|下午|晚上)?(?<![\\d:]|:\\d\\d\\+)(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::\\d\\d)?(?!\\d)',
  `${START} ?(?<exact>h) ?(?<minute>\\d\\d)\\b`,
  '(?<=\\b(?:a|de|vers|des|avant|apres|et|ou|as) )(?<hour>\\d{1,2}) ?(?<exact>h|heures)\\b',
  '(?<=\\b(?:at|a las?|alle) )(?<hour>\\d{1,2})(?:\\.(?<minute>\\d\\d))?(?=[.,?!]?(?:\\s*$|\\s(?:on|in the|tomorrow|today|or|de la|horas)\\b)|[.?!] )',
  `${START} o'clock`,
];

function readTime({ groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { hour: written = '', half, exact, halfPast } = groups;
  const hour = Number(written);
  const minute = halfPast ? 30 : Number(groups.minute ?? 0);
  if (hour > 24 || minute > 59) return undefined;
  const at = (...hours: number[]): Meaning => ({ values: hours.map((each) => `time ${each % 24}:${minute}`) });
  if (half && hour <= 12) return at((hour % 12) + (/p|後|下|晚/i.test(half) ? 12 : 0));
  // "2:30" and "at 10" may be either half of the day; "02:30" and "10:00" are as written.
  return exact || hour > 12 || (written.length > 1 && groups.minute) ? at(hour) : at(hour, hour + 12);
}

function timeReaders(): Reader[] {
  return [
    ...TIMES.map((source): Reader => ({ kind: 'time', pattern: new RegExp(source, 'gim'), read: readTime })),
    { kind: 'time', pattern: /\b(?:12 )?(?:noon|midday|mediodia)\b|正午/gi, read: () => ({ values: ['time 12:0'] }) },
  ];
}
