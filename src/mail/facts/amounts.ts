// Amounts of money, percentages and measures, in digits or in words.

import { lazy } from '../lists';
import { isSpelled, type Meaning, type Reader } from './reader';

const DOLLARS = ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'MXN'];

/** How each unit is written, and what it may stand for. Any other unit is its own code. */
const UNITS: [string, string[]][] = [
  ['US\\$', ['USD']],
  ['CA?\\$', ['CAD']],
  ['AU?\\$', ['AUD']],
  ['R\\$|reais', ['BRL']],
  ['\\$|dollars?|bucks|dolar(?:es)?|ドル|美元', DOLLARS],
  ['€|euros?|ユーロ|欧元', ['EUR']],
  ['£|pounds?|quid|pfund', ['GBP']],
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
  return UNITS.find(([spelling]) => isSpelled(spelling, written))?.[1] ?? [written.toUpperCase()];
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

/** The longest first, so that "sixty" is not read as "six". */
const numberWords = lazy((): Map<string, number> => {
  const rows = [
    ...SMALL_NUMBERS.split(/\s+/).map((row, at) => [row, at] as const),
    ...TENS.split(/\s+/).map((row, at) => [row, 20 + 10 * at] as const),
    ...Object.entries(MULTIPLES).map(([value, row]) => [row, Number(value)] as const),
  ];
  const words = rows.flatMap(([row, value]) => row.split('|').map((word) => [word, value] as const));
  return new Map(words.sort(([a], [b]) => b.length - a.length));
});

function numberWordPattern(): string {
  return `(?:${[...numberWords().keys()].join('|')})`;
}

/** "two hundred and fifty", "zweihundert" */
function spelledNumberPattern(): string {
  return `\\b${numberWordPattern()}(?:(?: and | y | et |und|[ -])?${numberWordPattern()}){0,7}`;
}

function numberOrWords(written: string): number {
  if (/\d/.test(written)) return numberIn(written);
  let [thousands, rest] = [0, 0];
  for (const word of written.toLowerCase().match(new RegExp(numberWordPattern(), 'g')) ?? []) {
    const value = numberWords().get(word) ?? 0;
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

export function amountReaders(): Reader[] {
  const unit = `(?<unit>${unitPattern()})`;
  // A range, as in "$10-20".
  const quantity = `(?:(?<otherEnd>${NUMBER})[-–](?=[1-9]))?(?<number>${NUMBER})(?<scale>${SCALE})?(?<rest>(?<=万)\\d,?\\d{0,3})?`;
  const withUnit = [
    // In "5 € 10 €" and "10% 20%" the sign belongs to the number before it.
    `(?<![\\d.,] ?(?=%)|\\d)${unit}(?<!%|[円元]|[a-z]{4}) ?${quantity}(?! ?[€£%])(?![.,]?\\d+ ?[€£%])(?: ?(?<code>${CODES})\\b)?`,
    `(?<!\\d|\\d[.,](?=\\d{1,3}\\D))${quantity} ?${unit}`,
    `(?<number>${spelledNumberPattern()}) ${unit}(?<![$€£¥₹])`,
  ];
  const coin = '(?<coin>p(?!\\.m)| ?(?:pence|cents?|ct|¢))(?!\\w)';
  const inCoins = `(?<![\\w.,:])(?<number>\\d{1,2}(?:\\.\\d{1,2})?|${spelledNumberPattern()}(?= ))${coin}`;
  const reader = (source: string, needs: string): Reader => ({
    kind: 'amount',
    pattern: new RegExp(source, 'gi'),
    needs: new RegExp(needs, 'i'),
    read: readAmount,
  });
  return [...withUnit.map((source) => reader(source, unit)), reader(inCoins, `[\\d ]${coin}`)];
}

const TAX =
  ' ?(?:(?:plus|\\+|ex|excl?\\.?|excluding|incl?\\.?|including|zzgl\\.|inkl\\.|mas) ?(?:vat|tax|gst|mwst|ust|iva)|netto|brutto|ht|ttc)\\b';

/** A number that can only be money, though it has no currency: "250 plus VAT", "1,250.00", "it costs 40". */
export function barePriceReader(): Reader {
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
    needs: /\d/,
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
export function bareAmounts(text: string): string[] {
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
  const [, name, size = 1] = MEASURES.find(([spelling]) => isSpelled(spelling, measure)) ?? [];
  const [start, end] = [from ?? number, number].map((each) => Number((numberOrWords(each) * size).toFixed(3)));
  // "5 to 7 days" backs "within 7 days", but not "in 5 days".
  return { values: [from ? `${name} ${start}-${end}` : `${name} ${end}`], implies: [`${name} ${end}`] };
}

export function quantityReaders(): Reader[] {
  const number = `${NUMBER}|${spelledNumberPattern()}(?=[ -])`;
  const measure = `(?<measure>${MEASURES.map(([spelling]) => spelling).join('|')})(?![\\w'’])`;
  const source = `(?<![\\w.,])(?:(?<from>${number})(?: ?[-–〜] ?| (?:to|or|bis|a) ))?(?<number>${number})[ -]?${measure}`;
  const needs = new RegExp(`[\\d -]${measure}`, 'i');
  return [{ kind: 'quantity', pattern: new RegExp(source, 'gi'), needs, read: readQuantity }];
}
