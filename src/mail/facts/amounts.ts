import type { Meaning, Reader } from './reading';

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
function numberIn(written: string): number {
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

function readAmount({ groups = {}, input = '', index = 0 }: RegExpMatchArray): Meaning {
  const { unit = '', code, number = '', scale = '', rest = '0', otherEnd } = groups;
  const factor = SCALES.find(([spelling]) => spelling.test(scale.trim()))?.[1] ?? 1;
  const scaled = (written: string): number => Number((numberIn(written) * factor + numberIn(rest)).toFixed(4));
  const value = scaled(number);
  const units = unitsOf(code ?? unit);
  const inUnits = (amount: number): string[] => units.map((each) => `${each} ${amount}`);
  if (otherEnd) {
    const ends = [value, scaled(otherEnd)];
    return { values: [], implies: ends.flatMap(inUnits), parts: ends.map((end) => `${units[0]} ${end}`) };
  }
  // In the row "Lamp,12,49 €" the comma may part two cells.
  const [, cell, lastCell] = (input[index - 1] === ',' && /^([\d.]+),([\d.]+)$/.exec(number)) || [];
  return {
    values: inUnits(value),
    implies: cell && lastCell ? [`number ${numberIn(cell)}`, ...inUnits(numberIn(lastCell))] : [],
    accepts: units.includes('%') ? [] : [`number ${value}`],
  };
}

export function amountReaders(): Reader[] {
  const unit = `(?<unit>${unitPattern()})`;
  // A range, as in "$10-20".
  const quantity = `(?:(?<otherEnd>${NUMBER})[-–](?=[1-9]))?(?<number>${NUMBER})(?<scale>${SCALE})?(?<rest>(?<=万)\\d,?\\d{0,3})?`;
  const patterns = [
    // In "5 € 10 €" and "10% 20%" the sign belongs to the number before it.
    `(?<![\\d.,] ?(?=%)|\\d)${unit}(?<!%|[円元]|[a-z]{4}) ?${quantity}(?! ?[€£%])(?![.,]?\\d+ ?[€£%])(?: ?(?<code>${CODES})\\b)?`,
    `(?<!\\d|\\d[.,](?=\\d{1,3}\\D))${quantity} ?${unit}`,
  ];
  return patterns.map((source) => ({ kind: 'amount', pattern: new RegExp(source, 'gi'), read: readAmount }));
}

function bareNumbersIn(line: string): number[] {
  return [...line.matchAll(/\d+(?:[.,']\d+)*/g)].flatMap(({ 0: written, index = 0 }) => {
    const before = line.slice(Math.max(0, index - 30), index);
    const after = line.slice(index + written.length, index + written.length + 30);
    const opensCell = /(?:^|[,;|\t:=]| {2}| [-–])[ "*]*$/.test(before);
    const closesCell = /^[ "*]*(?:$|[,;|\t\r])|^ {2}/.test(after);
    const whole = /^\d+(?:[.,']\d{2,3})*(?:[.,]\d+)?$/.test(written) ? [numberIn(written)] : [];
    const isPrice = (opensCell && closesCell) || /[.,]\d\d$/.test(written) || PRICE_WORD.test(before);
    // In a row such as "Desk,12,490" the commas may part cells.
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
    return bareNumbersIn(line).flatMap((value) => [...units].map((each) => `${each} ${value}`));
  });
}
