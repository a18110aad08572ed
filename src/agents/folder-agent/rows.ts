// An agent's columns: what kind of value each holds, how a value is checked, and how rules find one without a model.

import {
  type Address,
  type Cell,
  type Column,
  clip,
  documentsOf,
  type Effect,
  type Fact,
  fingerprint,
  fold,
  isForwardSubject,
  last,
  linesOf,
  type Message,
  type PathPiece,
  parseAddresses,
  textsOf,
  unique,
  withSourcedLinks,
  wordsOf,
} from '../../sdk';
import {
  daysOf,
  factsIn,
  isDay,
  moneyIn,
  numberOf,
  type Source,
  toAmount,
  toDate,
  type Value,
  wordTest,
} from './values';

/** By the column's name, as text. */
export type TypedRow = Record<string, string | undefined>;

export interface Row {
  source: Source;
  /** By the column's name, without the empty ones. */
  values: Map<string, Value>;
}

// Kinds of column

const DUE =
  /\bdue\b|deadline|payable|pay by|be paid|fallig|zahlbar|frist|\bbis\b|echeance|avant le|venc|antes del|scadenza|verval|期限|期日|到期/;
const TOTAL =
  /\b(total|amount|balance|payable|due|received|paid|charged)\b|betrag|summe|gesamt|montant|import[eo]|bedrag|totaal|合計|金額|金额/;
const PART_OF_TOTAL =
  /\b(sub-?total|net+o?|vat|tax|shipping|discount|mwst|ust|tva|ht|iva|btw)\b|zwischensumme|小計|消費税/;

/** The first that fits wins: "Payment date" is a date, "Amount due" an amount, and "Due" a date again. */
const KINDS = [
  ['date', /\bdate\b|datum|fecha|^data\b|^when\b|日付|日期/],
  ['count', /\b(quantity|qty|count|number of|how many|anzahl|menge|quantite|cantidad|aantal)\b|数量/],
  ['reference', /\b(number|no|nr|ref|reference|id|code|iban|phone|numero)\b|nummer|#|番号|号码/],
  [
    'amount',
    /\b(amount|total|sum|price|cost|fee|rent|balance|net+o?|gross|vat|tax|how much)\b|betrag|summe|preis|mwst|montant|prix|import[eo]|precio|valor|bedrag|金額|金额|合計/,
  ],
  ['date', DUE],
  ['currency', /currency|wahrung|devise|moneda|valuta|通貨/],
  ['address', /\be-?mail\b/],
  ['subject', /subject|betreff|objet|asunto|件名/],
  [
    'sender',
    /\b(supplier|vendor|merchant|shop|seller|sender|from|company|customer|applicant|candidate|who)\b|^name$|lieferant|absender|firma|fournisseur|proveedor|fornitore|leverancier|取引先|請求元/,
  ],
  [
    'judgement',
    /\b(summary|description|what|about|notes?|category|type|kind|status|topic|reason|whether)\b|beschreibung|kategorie|categori|descripcion|resumen|概要|内容/,
  ],
] as const;

type Kind = (typeof KINDS)[number][0] | 'text';

/** Only the start of a meaning says what the value is: "yes if the amount was paid" is no amount. */
function kindOf({ name, meaning }: Column): Kind {
  const kindIn = (text: string): Kind | undefined => KINDS.find(([, cue]) => cue.test(fold(text)))?.[0];
  return kindIn(name.replace(/_/g, ' ')) ?? kindIn(meaning.split(' ').slice(0, 3).join(' ')) ?? 'text';
}

const wordingOf = ({ name, meaning }: Column): string => fold(`${name} ${meaning}`);

// Checking

const LONGEST_CELL = 300;
/** No mail can fill in such a column, and so mark its own invoice as paid. */
const FOR_OWNER = /^(always )?leave (it |this )?(empty|blank)($|[,.;]| for)/i;
const NO_VALUE = /^(n\/?a|none|null|unknown|not (given|stated|specified|found)|[-–—?]*)$/i;

/** A summary has words of its own, so only its facts and numbers are checked. A meaning may offer words to choose. */
function isTextSourced(text: string, column: Column, source: Source): boolean {
  const facts = factsIn(text);
  const rest = facts.reduce((left, fact) => left.replace(fact.text, ' '), text);
  const isOffered = wordTest(`${column.meaning} yes no`);
  const words = wordsOf(rest).filter((word) => kindOf(column) !== 'judgement' || /\d/.test(word));
  return facts.every(source.supports) && words.every((word) => source.hasWords(word) || isOffered(word));
}

/** The parts of a reference must stand together: 2026-12 is not backed by a 2026 here and a 12 there. */
function isReferenceSourced(text: string, { text: body, message }: Source): boolean {
  const parts = fold(text).match(/[\p{L}\p{N}]/gu) ?? [];
  const pattern = new RegExp(`(?<![a-z\\d])${parts.join('[^\\p{L}\\p{N}]{0,2}')}(?!\\d)`, 'u');
  return pattern.test(fold([body, ...message.attachments.map(({ filename }) => filename)].join(' ')));
}

/** An address vouches for its domain too, which is often the supplier's name. */
const namesIn = ({ message }: Source): string[] => [...textsOf(message), last(message.from.email.split('@')) ?? ''];

function toValue(text: string, column: Column, source: Source): Value {
  const kind = kindOf(column);
  if (kind === 'reference') return { cell: text, isSourced: isReferenceSourced(text, source) };
  if (kind === 'currency' && source.facts.some((fact) => moneyIn(fact)?.currency === text))
    return { cell: text, isSourced: true };
  // Elsewhere a bare number may be a postcode, which must keep its zeros.
  const mayBeAmount = kind === 'amount' || kind === 'count' || !/^[-\d ]+$/.test(text);
  const value = toDate(text, source) ?? (mayBeAmount ? toAmount(text, source, kind === 'count') : undefined);
  if (value) return value;
  return { cell: withSourcedLinks(text, namesIn(source)), isSourced: isTextSourced(text, column, source) };
}

function checkRow(typed: TypedRow, columns: Column[], source: Source): Row {
  const values = columns.flatMap((column): [string, Value][] => {
    const text = clip((typed[column.name] ?? '').replace(/\s+/g, ' ').trim(), LONGEST_CELL);
    return NO_VALUE.test(text) || FOR_OWNER.test(column.meaning) ? [] : [[column.name, toValue(text, column, source)]];
  });
  return { source, values: new Map(values) };
}

/** Each row belongs to the mail that backs most of it. Of equals, the earliest that has the fewest rows takes it. */
export function checkRows(typed: TypedRow[], columns: Column[], sources: Source[]): Row[] {
  const rows: Row[] = [];
  const backing = ({ values }: Row): number => [...values.values()].filter(({ isSourced }) => isSourced).length;
  const taken = ({ source }: Row): number => rows.filter((row) => row.source === source).length;
  for (const each of typed) {
    const [best] = sources
      .map((source) => checkRow(each, columns, source))
      .sort((a, b) => backing(b) - backing(a) || taken(a) - taken(b));
    if (best && best.values.size > 0) rows.push(best);
  }
  return rows;
}

// Finding values without a model

const REFERENCE =
  /(?:invoice|receipt|order|bill|booking|reference|rechnung|beleg|bestell|factu+ra?e?|fattura|fatura|請求書?|注文)(?:[ .#:：-]|s?nummer|ung|number|n[uú]m[eé]ro|n[or°º]|id|番号){0,8}?(?<![a-z\d])([a-z]{0,5}[-/]?\d[a-z\d/-]*[a-z\d])(?![.,]?\d)/giu;

/** "Your gas bill is", but not "the fee on your bill is" or "your last bill is". */
const BILL_IS =
  /(?<!\b(?:on|of|in) )\b(y?our|the|this) (?!last|previous)(\w+ ){0,2}(bill|invoice)( for \w+)? (is|comes to)( for)? ?$/;

const OWED = /\b(due|payable|to pay|grand total)\b|zahlen|\bttc\b|a pa[gy]/;

const RATE_ALONE = /^[ :(@]*(at )?(\d[\d.,]* ?%)?[ :)]*$/;

/** The facts whose clause, up to the fact itself, has a cue and no veto. */
function introduced(facts: Fact[], { text }: Source, cue: RegExp, veto?: RegExp): Fact[] {
  const flowing = text.replace(/ ?\n/g, '\n');
  const leadsIn = (before: string): boolean => {
    const clause = fold(last(before.slice(-60).split(/[.;] |\d\n|[.€]\n/)) ?? '');
    return !/\d$/.test(before) && cue.test(clause) && !veto?.test(clause);
  };
  return facts.filter((fact) => flowing.split(fact.text).slice(0, -1).some(leadsIn));
}

/** A wrong value is worse than an empty cell, so candidates that disagree give nothing. */
function sole(facts: Fact[], meaning: (fact: Fact) => unknown): string | undefined {
  return unique(facts.map(meaning)).length === 1 ? facts[0]?.text : undefined;
}

/** A receipt ends in "Amount due: 0.00", which is the answer only for a column about what is owed. */
function findTotal(column: Column, source: Source): string | undefined {
  const isAboutDebt = OWED.test(wordingOf(column));
  const amounts = source.facts.filter((fact) => moneyIn(fact) && (isAboutDebt || numberOf(fact) !== 0));
  const owed = introduced(amounts, source, OWED, PART_OF_TOTAL);
  const totals = introduced(amounts, source, TOTAL, PART_OF_TOTAL);
  const billed = introduced(amounts, source, BILL_IS);
  return sole([owed, totals, billed].find((found) => found.length > 0) ?? amounts, numberOf);
}

/** A line such as "VAT (20%): $80.00". Lines for two rates give nothing, since neither is the whole tax. */
function findPart({ name }: Column, { text }: Source): string | undefined {
  const wanted = fold(name);
  const amounts = linesOf(text).flatMap((line) => {
    const amount = fold(line).startsWith(wanted) && factsIn(line).find(moneyIn);
    if (!amount) return [];
    const [label = ''] = line.split(amount.text);
    return RATE_ALONE.test(fold(label).replace(wanted, '')) ? amount : [];
  });
  return sole(amounts, numberOf);
}

function findDate(column: Column, source: Source): string | undefined {
  const dates = source.facts.filter((fact) => isDay(fact, source));
  const found = DUE.test(wordingOf(column))
    ? introduced(dates, source, DUE)
    : introduced(dates, source, /dat[eu]|fecha/, DUE);
  return sole(found, (fact) => daysOf(fact, source)[0]);
}

/** A line such as "Phone: 0117 496 0000", as forms and invoices have them. */
function labelled({ name }: Column, { text }: Source): string | undefined {
  for (const line of linesOf(text)) {
    const [, label = '', value] = /^([^:：]{1,40})[:：](.+)$/.exec(line) ?? [];
    if (fold(label) === fold(name)) return value;
  }
  return undefined;
}

/** Whoever passes on a bill is not its supplier. */
function authorOf({ from, replyTo: [named = from], subject, text }: Message): Address {
  const forwarded = isForwardSubject(subject)
    ? /^[> *]*(?:from|von|de|da|van)\*? ?:\*?(.+)$/im.exec(text)?.[1]
    : undefined;
  const [author = { ...named, name: named.name || from.name }] = parseAddresses(forwarded);
  return author;
}

function findValue(column: Column, source: Source): string | undefined {
  const sender = authorOf(source.message);
  const line = labelled(column, source);

  switch (kindOf(column)) {
    case 'amount':
      if (!PART_OF_TOTAL.test(fold(column.name))) return findTotal(column, source);
      return factsIn(line ?? '').find(moneyIn)?.text ?? findPart(column, source);
    case 'date':
      return factsIn(line ?? '').find((fact) => isDay(fact, source))?.text ?? findDate(column, source);
    case 'reference': {
      if (/iban|phone|tele|code|vat|tax|customer|account/.test(wordingOf(column))) return line;
      const found = [...source.text.matchAll(REFERENCE)].map(([, reference = '']) => reference);
      return found.find((reference) => !toDate(reference, source)) ?? line;
    }
    case 'sender':
      return line ?? (sender.name || sender.email);
    case 'address':
      return line ?? sender.email;
    case 'subject':
      return source.message.subject;
    default:
      return line;
  }
}

/** What rules can find in one mail. `isTelling` is false when that is no more than its headers. */
export function findRow(columns: Column[], source: Source): { row: Row; isTelling: boolean } {
  const typed = Object.fromEntries(columns.map((column) => [column.name, findValue(column, source)]));
  const isInBody = (column: Column): boolean => !['sender', 'address', 'subject'].includes(kindOf(column));
  const row = checkRow(typed, columns, source);
  return { row, isTelling: columns.some((column) => isInBody(column) && row.values.has(column.name)) };
}

// Effects

const CURRENCY = 'Currency';
const TO_CHECK = 'To check';
const UNKNOWN = 'Unknown';

/** A number has lost its sign, so the currency gets a column. The last column marks what the owner should look at. */
function cellsOf({ values, source }: Row, columns: Column[]): [string, Cell][] {
  const cells = new Map<string, Cell>(columns.map(({ name }) => [name, values.get(name)?.cell ?? '']));
  const currencies = unique([...values.values()].flatMap(({ currency }) => currency ?? [])).join(', ');
  const currencyColumn = columns.find((column) => kindOf(column) === 'currency')?.name ?? CURRENCY;
  const hasAmounts = currencies !== '' || columns.some((column) => kindOf(column) === 'amount');
  if (hasAmounts && !cells.get(currencyColumn)) cells.set(currencyColumn, currencies);
  const doubts = [...values].flatMap(([name, { isSourced, isAmbiguous }]) => {
    if (!isSourced) return [`${name}: no source in the mail.`];
    return isAmbiguous ? [`${name}: can be read in two ways.`] : [];
  });
  return [...cells.set(TO_CHECK, [cells.get(TO_CHECK), ...doubts, source.unread].filter(Boolean).join(' '))];
}

/** A fingerprint ignores punctuation, but -50 is not 50, nor 1.25 125. */
const markOf = (data: unknown): string => fingerprint(JSON.stringify(data).replace(/-/g, 'm').replace(/\./g, 'p'));

/** The same for two mails of a thread that carry the same files. */
export function filesKey({ message }: Source): string {
  return `${message.threadId}-${markOf(documentsOf(message).map(({ filename, size, text }) => [filename, size, text]))}`;
}

/** A reminder's row gets the key of the first. With no number, file or date, an equal row may be a second purchase. */
function keyOf({ values, source }: Row, columns: Column[]): string {
  const cellsOfKind = (...kinds: Kind[]): Cell[] =>
    columns.flatMap((column) => (kinds.includes(kindOf(column)) ? (values.get(column.name)?.cell ?? []) : []));
  // A model words the other columns differently each time.
  const mark = markOf(cellsOfKind('reference', 'amount', 'count', 'date'));
  const { id, threadId } = source.message;
  const hasReference = cellsOfKind('reference').length > 0;
  if (!hasReference && documentsOf(source.message).length > 0) return `${filesKey(source)}-${mark}`;
  return hasReference || (cellsOfKind('date').length > 0 && cellsOfKind('amount').length > 0)
    ? `${threadId}-${mark}`
    : id;
}

export function recordEffects(rows: Row[], columns: Column[], reason: string): Effect[] {
  const keys = rows.map((row) => keyOf(row, columns));
  return rows.map((row, index) => {
    const original = row.source.message;
    const number = rows
      .slice(0, index + 1)
      .filter(({ source }, at) => source === row.source && keys[at] === keys[index]).length;
    const cells = cellsOf(row, columns);
    return { kind: 'record', threadId: original.threadId, original, cells, key: `${keys[index]}/${number}`, reason };
  });
}

/** A model's own words never name a folder: a value counts only if the mail, or the owner's list of choices, has it. */
function fillIn(piece: PathPiece, source: Source, row: Row | undefined, columns: Column[]): string {
  if (typeof piece === 'string') return piece;
  if ('column' in piece) {
    const { cell, isSourced } = row?.values.get(piece.column) ?? {};
    if (cell === undefined || !isSourced) return UNKNOWN;
    if (typeof cell !== 'string') return String(typeof cell === 'number' ? cell : cell.date);
    const isOffered = wordTest(columns.find(({ name }) => name === piece.column)?.meaning ?? '');
    return source.hasWords(cell) || isOffered(cell) ? cell : UNKNOWN;
  }
  const { name, email } = source.message.from;
  const [year, month, day] = source.days[1]?.split('-') ?? [];
  return { year, month, day, sender: name || email, domain: last(email.split('@')) }[piece.mail] || UNKNOWN;
}

/** Nothing says which file belongs to which row, so a mail's rows must agree on a name. */
export function foldersFor(path: PathPiece[][], source: Source, rows: Row[], columns: Column[]): string[] {
  const [first, ...others] = rows.filter((row) => row.source === source);
  const agreedName = (piece: PathPiece): string => {
    const name = fillIn(piece, source, first, columns);
    return others.every((row) => fold(fillIn(piece, source, row, columns)) === fold(name)) ? name : UNKNOWN;
  };
  return path.map((pieces) => pieces.map(agreedName).join(''));
}
