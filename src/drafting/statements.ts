// Whether a source truly states a fact. The same value is not enough: it must be said of the same thing.

import { lazy, unique } from '../core/lists';
import { searchWordsOf } from '../knowledge/words';
import { daysMeant, type Fact, findFacts, supportIn } from '../mail/facts';
import { languageOf } from '../mail/language';
import { clip, paragraphsOf, sentencesOf } from '../mail/text';

/** A fact, and the sentence of the draft that it stands in. */
export interface Claim extends Fact {
  sentence: string;
}

/** A sentence of a source, or a row of its table. */
interface Statement {
  text: string;
  /** The heading above it, or its table's first row. */
  heading: string;
}

export interface Verdict {
  /** False when the source has the value, but for another thing or another year. */
  isTrue: boolean;
  quote?: string;
}

export interface SourceText {
  name: string;
  text: string;
  /** The day that its dates count from, as YYYY-MM-DD. */
  day: string;
  /** A document speaks of many things, so it must name the one meant. In a mail that often goes without saying. */
  isDocument: boolean;
}

const QUOTE_CHARS = 200;
const HEADING = /^#{1,6} |^\*\*[^*]+\*\*$|^.{1,60}:$/;
const TABLE_ROW = /[|\t]|[^\s\d][,;]\S|\d[,;][^\s\d]/;

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [title, columns] = ['', ''];
  let prose: string[] = [];
  const endProse = (): void => {
    // A line of a price list has no full stop, and is not continued by the next.
    const paragraphs = paragraphsOf(prose.join('\n').replace(/(?<=\d.{0,12})\n(?=\p{Lu})/gu, '\n\n'));
    statements.push(...paragraphs.flat().map((sentence) => ({ text: sentence, heading: title })));
    prose = [];
  };
  for (const line of text.split(/\r?\n/).map((each) => each.trim())) {
    const [isHeading, isRow] = [HEADING.test(line), TABLE_ROW.test(line)];
    if (isHeading || isRow) {
      endProse();
      statements.push({ text: line.replace(/^#+ /, ''), heading: isRow ? `${title}\n${columns}` : '' });
    } else prose.push(line);
    if (isHeading) title = line;
    columns = isRow ? columns || (/\d/.test(line) ? ' ' : line) : '';
  }
  endProse();
  return statements;
}

/** Words that go with any amount, and so do not say what it is for. */
const GENERAL = `price cost total fee rate amount sum charge come still now currently only each per plus vat tax yes ok fine
  about around usually normally take within least most new same one two all make pay happy good work allow last expect roughly
  approximately altogether extra offer quote sell
  preis kostet kosten betrag betragt macht prix coute precio cuesta gbp eur usd euro pound dollar`;
/** Words for one thing, of which a draft may use one and a document another. */
const SYNONYMS = [
  'delivery deliver shipping postage carriage dispatch courier arrive',
  'discount off reduction rebate',
];

const vocabulary = lazy(() => ({
  general: new Set(searchWordsOf(GENERAL)),
  synonyms: new Map(SYNONYMS.flatMap((group) => searchWordsOf(group).map((word) => [word, group] as const))),
}));

function subjectWords(text: string): string[] {
  const { general, synonyms } = vocabulary();
  const plain = findFacts(text).reduce((rest, fact) => rest.replace(fact.text, ' '), text.replace(/\[.*?\]/g, ' '));
  // "UK" meets "United Kingdom".
  const initials = (plain.match(/\b(?:[A-Z][a-z]+ ){1,2}[A-Z][a-z]+/g) ?? []).map((name) =>
    name.replace(/[^A-Z]/g, ''),
  );
  const words = searchWordsOf([plain, ...initials].join(' ')).filter(
    (word) => !general.has(word) && !/^\d+$/.test(word),
  );
  return unique(words.map((word) => synonyms.get(word) ?? word));
}

/** "Deliver" meets "delivery", and "Versand" meets "Versandkosten". */
function sharedWords(words: string[], others: string[]): string[] {
  const isAlike = (a: string, b: string): boolean => a === b || (a.length >= 5 && b.startsWith(a));
  return words.filter((word) => others.some((other) => isAlike(word, other) || isAlike(other, word)));
}

/** "Assam is £12 and Sencha is £9" says two things. A sentence with one value of the kind says one. */
function clausesOf(sentence: string, kind: Fact['kind']): string[] {
  const valuesIn = (text: string): number => findFacts(text).filter((fact) => fact.kind === kind).length;
  if (valuesIn(sentence) < 2 || TABLE_ROW.test(sentence)) return [sentence];
  return sentence.split(/[,;] | (?:and|but|while|und|et|y) /).filter((clause) => valuesIn(clause) > 0);
}

/** Answers for any number of claims, and reads the source only as far as they need. */
export function readSource({
  name,
  text,
  day,
  isDocument,
}: SourceText): (claim: Claim, today: string) => Verdict | undefined {
  const hasValue = lazy(() => supportIn(text));
  const statements = lazy(() =>
    statementsOf(text).map((statement) => {
      // A table's first row may hold the currency. One with digits would lend every row its values.
      const units = /\d/.test(statement.heading) ? '' : statement.heading;
      const words = lazy(() => subjectWords(`${statement.heading}\n${statement.text}`));
      return { ...statement, words, has: lazy(() => supportIn(`${units}\n${statement.text}`)) };
    }),
  );
  const language = lazy(() => languageOf(text));
  const isSameLanguage = (sentence: string): boolean => {
    const languages = [languageOf(sentence), language()];
    return languages.includes(undefined) || languages[0] === languages[1];
  };

  function isSameThing(claim: Claim, statement: Statement): boolean {
    const clause = clausesOf(claim.sentence, claim.kind).find((each) => each.includes(claim.text)) ?? claim.sentence;
    const wanted = subjectWords(clause);
    if (wanted.length === 0 || !isSameLanguage(claim.sentence)) return true;
    const clauses = clausesOf(statement.text, claim.kind);
    const own = clauses.find((each) => supportIn(each)(claim)) ?? statement.text;
    const said = subjectWords(own);
    const shared = sharedWords(wanted, [...said, ...subjectWords(statement.heading)]);
    if (isDocument && said.length > 0 && shared.length + sharedWords(wanted, subjectWords(name)).length === 0)
      return false;

    const fitsBetter = (words: string[]): boolean => {
      const alsoShared = sharedWords(wanted, words);
      return alsoShared.length > shared.length && shared.every((word) => alsoShared.includes(word));
    };
    const hasSuchValue = (other: string): boolean =>
      TABLE_ROW.test(other) ? /\d/.test(other) : findFacts(other).some(({ kind }) => kind === claim.kind);
    const hasRival =
      clauses.some((each) => each !== own && fitsBetter(subjectWords(`${statement.heading}\n${each}`))) ||
      statements().some(({ text: other, words, has }) => fitsBetter(words()) && !has()(claim) && hasSuchValue(other));
    return !hasRival;
  }

  function isSameDay(claim: Claim, { text: said, heading }: Statement, today: string): boolean {
    const hasYear = /\d{4}/.test(claim.text);
    if (!hasYear && !isDocument) return true;
    const [year] = /\b20\d\d\b/.exec(`${said} ${heading} ${name}`) ?? [];
    // Under "Christmas 2026", the coming 4 January is in 2027.
    const anchors = year && hasYear ? [`${year}-03-01`, ...(day.startsWith(year) ? [day] : [])] : [day];
    const stated = findFacts(said).flatMap((fact) => anchors.flatMap((anchor) => daysMeant(fact, anchor)));
    const meant = daysMeant(claim, today);
    return meant.length === 0 || stated.length === 0 || meant.some((each) => stated.includes(each));
  }

  return (claim, today) => {
    if (!hasValue()(claim)) return undefined;
    const candidates = statements().filter(({ has }) => has()(claim));
    const best = candidates.find((statement) => {
      if (claim.kind === 'amount' || claim.kind === 'quantity') return isSameThing(claim, statement);
      return claim.kind !== 'date' || isSameDay(claim, statement, today);
    });
    const shown = best ?? candidates[0];
    return { isTrue: best !== undefined || !shown, quote: shown && quoteAround(shown.text, claim) };
  };
}

function quoteAround(sentence: string, { text }: Fact): string {
  const at = sentence.indexOf(text);
  const start = at + text.length < QUOTE_CHARS ? 0 : sentence.indexOf(' ', at - QUOTE_CHARS / 2) + 1;
  return clip(`${start > 0 ? '…' : ''}${sentence.slice(start)}`, QUOTE_CHARS);
}

/** Each fact with its sentence. What stands in a gap claims nothing. */
export function claimsIn(body: string): Claim[] {
  const sentences = sentencesOf(body);
  return findFacts(body).flatMap((fact) => {
    const saying = sentences.filter(
      (each) => each.includes(fact.text) && findFacts(each).some(({ text }) => text === fact.text),
    );
    return (saying.length > 0 ? saying : ['']).map((sentence) => ({ ...fact, sentence }));
  });
}

/** The sentences and rows of a text that share words with `about`, those that share the most first. */
export function statementsAbout(about: string, text: string): string[] {
  const wanted = unique(searchWordsOf(about));
  const score = (words: string): number => sharedWords(wanted, searchWordsOf(words)).length;
  return statementsOf(text)
    .map((each) => ({ text: each.text, score: score(each.text) + score(each.heading) / 2 }))
    .filter((each) => each.score > 0)
    .sort((a, b) => b.score - a.score)
    .map((each) => each.text);
}
