import { searchableText } from '../drive/convert';
import { invalidArgument, NotModelled } from '../errors';
import { DAY, HOUR } from '../limits';
import { allParts, bodyOf, bodyText, headerOf, type MimePart, textOf } from '../mime';
import { chronologically, type Mailbox, type Message, type Position, placeIn } from './mailbox';

/** A test of one message, with what it implies, so that a search need not look at every message. */
export interface Query {
  matches: (message: Message) => boolean;
  /** Every match is in at least one of these sets. */
  among?: Set<Message>[] | undefined;
  earliest?: number;
  reachesSpamAndTrash?: boolean;
}

const TOKEN = /[(){}]|-(?=\S)|(?:[^\s(){}"]|"[^"]*")+/g;
const AGE_UNITS: Record<string, number> = { h: HOUR, d: DAY, m: 30 * DAY, y: 365 * DAY };
const FOLDER_ALIASES: Record<string, string> = { drafts: 'draft', chats: 'chat' };
const ADDRESS_FIELDS = ['from', 'to', 'cc', 'bcc'];
const FOLDERS = /^(inbox|sent|drafts?|spam|trash|chats?|starred|important|unread)$/;

const hasLabel = (mailbox: Mailbox, id: string): Query => ({
  matches: ({ labelIds }) => labelIds.includes(id),
  among: [mailbox.labelled(id)],
  reachesSpamAndTrash: id === 'SPAM' || id === 'TRASH',
});

const not = (query: Query): Query => ({ matches: (message) => !query.matches(message) });

const sizeOf = (sets: Set<Message>[]): number => sets.reduce((sum, { size }) => sum + size, 0);

function allOf(queries: Query[]): Query {
  const choices = queries.flatMap(({ among }) => (among ? [among] : []));
  return {
    matches: (message) => queries.every((query) => query.matches(message)),
    among: choices.sort((a, b) => sizeOf(a) - sizeOf(b))[0],
    earliest: Math.max(...queries.map(({ earliest }) => earliest ?? Number.NEGATIVE_INFINITY)),
    reachesSpamAndTrash: queries.some((query) => query.reachesSpamAndTrash),
  };
}

function anyOf(queries: Query[]): Query {
  return {
    matches: (message) => queries.some((query) => query.matches(message)),
    among: queries.every(({ among }) => among) ? queries.flatMap(({ among }) => among ?? []) : undefined,
    earliest: Math.min(...queries.map(({ earliest }) => earliest ?? Number.NEGATIVE_INFINITY)),
    reachesSpamAndTrash: queries.some((query) => query.reachesSpamAndTrash),
  };
}

/** As in Gmail, OR binds more tightly than the AND between terms. */
function parseQuery(mailbox: Mailbox, text: string): Query {
  const tokens: string[] = text.match(TOKEN) ?? [];

  function sequence(closer: string | undefined, operator: string): Query[] {
    const queries: Query[] = [];
    while (tokens[0] !== closer) {
      if (tokens[0] === 'AND') tokens.shift();
      const choices = [single(operator)];
      while (tokens[0] === 'OR' && tokens.shift()) choices.push(single(operator));
      queries.push(anyOf(choices));
    }
    tokens.shift();
    return queries;
  }

  function single(operator: string): Query {
    const token = tokens.shift();
    if (token === undefined || token === ')' || token === '}') throw new NotModelled(`the unbalanced search ${text}`);
    if (token === 'AROUND') throw new NotModelled('the search operator AROUND');
    if (token === '-') return not(single(operator));
    if (token === '(') return allOf(sequence(')', operator));
    if (token === '{') return anyOf(sequence('}', operator));
    const [, name = operator, value = ''] = /^(?:(\w+):)?(.*)$/s.exec(token) ?? [];
    return value ? term(mailbox, name.toLowerCase(), value.replaceAll('"', '').toLowerCase()) : single(name);
  }

  return allOf(sequence(undefined, ''));
}

function term(mailbox: Mailbox, operator: string, value: string): Query {
  const query = placeTerm(mailbox, operator, value) ?? timeTerm(mailbox, operator, value);
  if (query) return query;
  const isMe = value === 'me' && ADDRESS_FIELDS.includes(operator);
  const phrases = (isMe ? mailbox.addresses.map(({ address }) => address) : [value]).map(asWords);
  const inField = (...fields: string[]): Query => ({
    matches: ({ mime }) => fields.some((field) => phrases.some((phrase) => wordsIn(mime, field).includes(phrase))),
    among: fields.every((field) => ADDRESS_FIELDS.includes(field))
      ? phrases.map((phrase) => addressedWith(mailbox, phrase))
      : undefined,
  });
  if (operator === 'to') return inField('to', 'cc', 'bcc');
  if (['from', 'cc', 'bcc', 'subject'].includes(operator)) return inField(operator);
  if (operator === 'rfc822msgid') {
    const id = `<${value.replace(/^<|>$/g, '')}>`;
    return { matches: ({ mime }) => headerOf(mime, 'message-id').toLowerCase() === id };
  }
  if (operator === 'has' && value === 'attachment') {
    return { matches: ({ mime }) => allParts(mime).some(({ filename }) => filename) };
  }
  if (operator === 'filename') return inField('filename');
  if (operator !== '') throw new NotModelled(`the search term ${operator}:${value}`);
  return inField('anywhere');
}

function placeTerm(mailbox: Mailbox, operator: string, value: string): Query | undefined {
  const named = (name: string): Query =>
    hasLabel(mailbox, mailbox.labels.named(FOLDER_ALIASES[name] ?? name)?.id ?? '');
  const text = `${operator}:${value}`;
  if (text === 'in:anywhere') return { matches: () => true, reachesSpamAndTrash: true };
  if (text === 'in:scheduled') return { matches: ({ scheduled }) => scheduled === true };
  if (text === 'is:read') return not(hasLabel(mailbox, 'UNREAD'));
  if (operator === 'category') return named(`category_${value === 'primary' ? 'personal' : value}`);
  if (operator === 'label' || (/^i[ns]$/.test(operator) && FOLDERS.test(value))) return named(value);
  return undefined;
}

/** Bounds are whole seconds and inclusive. Calendar dates, which mean Pacific midnight, are left unmodelled. */
function timeTerm(mailbox: Mailbox, operator: string, value: string): Query | undefined {
  const from = (earliest: number): Query => ({ matches: ({ date }) => date >= earliest, earliest });
  if (/^\d+$/.test(value) && operator === 'after') return from(Number(value) * 1000);
  if (/^\d+$/.test(value) && operator === 'before') return not(from((Number(value) + 1) * 1000));
  const age = Number(value.slice(0, -1)) * (AGE_UNITS[value.slice(-1)] ?? Number.NaN);
  if (!/^\d+\D$/.test(value) || Number.isNaN(age)) return undefined;
  if (operator === 'newer_than') return from(mailbox.clock.now - age);
  return operator === 'older_than' ? not(from(mailbox.clock.now - age)) : undefined;
}

/** How Gmail cuts Chinese and Japanese into words is not documented. Here any run of their letters can be found. */
const WORD = /[\u3040-\u30ff\p{sc=Han}]|(?:(?![\u3040-\u30ff\p{sc=Han}])[\p{L}\p{M}\p{N}])+/gu;

/** Gmail matches whole words, without stemming, and ignores punctuation. */
const asWords = (text: string): string => ` ${(text.normalize('NFC').toLowerCase().match(WORD) ?? []).join(' ')} `;

/** Quoted history is searched, and so is the text of attachments. Markup is not. */
function searchableTexts(mime: MimePart, field: string): string[] {
  const files = allParts(mime).filter(({ filename }) => filename);
  const names = files.map(({ filename }) => filename);
  if (field === 'filename') return names;
  if (field !== 'anywhere') return [headerOf(mime, field)];
  return [
    ...['subject', 'from', 'to', 'cc'].map((name) => headerOf(mime, name)),
    bodyText(mime, 'text/plain') ||
      bodyText(mime, 'text/html').replace(/<(style|script)\b.*?<\/\1>|<[^<>]*>|&\w+;/gis, ' '),
    ...names,
    ...files.map((file) =>
      file.mimeType.startsWith('text/') ? textOf(file) : searchableText(bodyOf(file), file.filename),
    ),
  ];
}

const knownWords = new WeakMap<MimePart, Map<string, string>>();

function wordsIn(mime: MimePart, field: string): string {
  const fields = knownWords.get(mime) ?? new Map<string, string>();
  knownWords.set(mime, fields);
  const words = fields.get(field) ?? searchableTexts(mime, field).map(asWords).join('\n');
  fields.set(field, words);
  return words;
}

/** For each word of an address header, the messages that have it. `indexed` counts the arrivals that it covers. */
const addressIndexes = new WeakMap<Mailbox, { indexed: number; byWord: Map<string, Set<Message>> }>();

/** The messages whose address headers have the phrase's rarest word. Some may have been deleted since. */
function addressedWith(mailbox: Mailbox, phrase: string): Set<Message> {
  const { indexed = 0, byWord = new Map<string, Set<Message>>() } = addressIndexes.get(mailbox) ?? {};
  for (const message of mailbox.arrivals.slice(indexed)) {
    const words = ADDRESS_FIELDS.flatMap((field) => asWords(headerOf(message.mime, field)).trim().split(' '));
    for (const word of words) byWord.set(word, (byWord.get(word) ?? new Set()).add(message));
  }
  addressIndexes.set(mailbox, { indexed: mailbox.arrivals.length, byWord });
  const sets = phrase
    .trim()
    .split(' ')
    .map((word) => byWord.get(word) ?? new Set<Message>());
  return sets.reduce((rarest, set) => (set.size < rarest.size ? set : rarest));
}

export interface Page {
  found: Message[];
  nextPageToken: string | undefined;
  resultSizeEstimate: number;
}

/** Gmail's estimate for anything longer than a page says little; this is the figure it tends to give. */
const VAGUE_ESTIMATE = 201;

export function pageSize(parameters: URLSearchParams): number {
  const size = Number(parameters.get('maxResults') ?? 100);
  if (!Number.isInteger(size) || size < 1) throw invalidArgument('Invalid maxResults');
  return Math.min(size, 500);
}

/** Newest first. A thread is represented by its newest matching message. */
export function search(mailbox: Mailbox, parameters: URLSearchParams, unit: 'messages' | 'threads' | 'drafts'): Page {
  const text = parameters.get('q') ?? '';
  const labelIds = unit === 'drafts' ? ['DRAFT'] : parameters.getAll('labelIds');
  const unknown = labelIds.find((id) => !mailbox.labels.withId(id));
  if (unknown) throw invalidArgument(`Invalid label: ${unknown}`);
  const query = allOf([parseQuery(mailbox, text), ...labelIds.map((id) => hasLabel(mailbox, id))]);
  const everywhere = query.reachesSpamAndTrash || parameters.get('includeSpamTrash') === 'true';
  const matches = (message: Message): boolean =>
    (message.searchableAt ?? 0) <= mailbox.clock.now &&
    (everywhere || !message.labelIds.some((id) => id === 'SPAM' || id === 'TRASH')) &&
    query.matches(message);

  const size = pageSize(parameters);
  const found: Message[] = [];
  for (const message of candidates(mailbox, query, readToken(parameters.get('pageToken')))) {
    if (!matches(message)) continue;
    if (unit === 'threads' && mailbox.thread(message.threadId).findLast(matches) !== message) continue;
    const last = found[size - 1];
    if (last) return { found, nextPageToken: `${last.date}_${last.id}`, resultSizeEstimate: VAGUE_ESTIMATE };
    found.push(message);
  }
  return { found, nextPageToken: undefined, resultSizeEstimate: found.length };
}

function readToken(token: string | null): Position {
  if (!token) return { date: Number.POSITIVE_INFINITY, id: '' };
  const [, date, id] = /^(-?\d+)_([0-9a-f]{16})$/.exec(token) ?? [];
  if (!id) throw invalidArgument('Invalid pageToken');
  return { date: Number(date), id };
}

/** Walks the query's own sets of messages when they are far fewer than those in the time range. */
function* candidates(mailbox: Mailbox, query: Query, before: Position): Generator<Message> {
  const earliest = { date: query.earliest ?? Number.NEGATIVE_INFINITY, id: '' };
  const inRange = placeIn(mailbox.timeline, before) - placeIn(mailbox.timeline, earliest);
  const { among } = query;
  const list =
    among && sizeOf(among) * 4 < inRange
      ? [...new Set(among.flatMap((messages) => [...messages]))]
          .filter(({ id }) => mailbox.messages.has(id))
          .sort(chronologically)
      : mailbox.timeline;
  const first = placeIn(list, earliest);
  for (let index = placeIn(list, before) - 1; index >= first; index--) yield list[index] as Message;
}
