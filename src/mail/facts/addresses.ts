// Links, addresses, and phone and account numbers.

import { fold, linkTargets, wordsOf } from '../text';
import type { Meaning, Reader } from './reader';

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
  const [site, page, whole] = linkTargets(written);
  return { values: [`link ${whole}`], implies: [`link ${page}`, `link ${site}`] };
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
export const ADDRESS_READERS: Reader[] = [
  { kind: 'link', pattern: WEB_ADDRESS, read: readLink },
  { kind: 'address', pattern: EMAIL, read: readEmail },
  { kind: 'link', pattern: BARE_DOMAIN, read: readLink },
  { kind: 'address', pattern: IBAN, read: ([iban]) => ({ values: [`iban ${iban.replace(/ /g, '')}`] }) },
];

/** These would swallow a date or an amount, so they read what is left. */
export function numberedAddressReaders(): Reader[] {
  return [
    ...STREETS.map((pattern): Reader => ({ kind: 'address', pattern, read: readStreet })),
    { kind: 'address', pattern: LONG_NUMBER, read: readLongNumber },
  ];
}
