// The owner's rules as text: how a line is read and written, and which mail it matches.
import { listIdOf } from '../mail/automation';
import type { Message } from '../mail/message';
import { fold, wordsOf } from '../mail/text';

/** The outcomes that a rule may have beside a label. */
export const IMPORTANT = 'important';
export const ARCHIVE = 'archive';

/** All of its conditions must hold, and it has at least one. */
export interface TypedRule {
  /** `ben@example.org`, `@example.org` or `list news.example.org`. Empty for any sender. */
  source: string;
  /** An address or `@domain` that the mail was sent, copied or delivered to. */
  to?: string;
  /** Words that the subject must all have. */
  subject?: string;
  /** A label, `important` or `archive`. A line with several outcomes is several rules. */
  label: string;
}

type Conditions = Omit<TypedRule, 'label'>;

const KIND = /^(?:(list)(?:[- ]?id)?|(to)|from|sender|domain)(?:\s*:\s*|\s+)/i;
const NAMED = /^[^<>@:=]*<([^<>\s]+)>/;
const BARE = /^(?:[^\s<>:,@]*@)?[\p{L}\p{N}_+.-]+/u;
const ADDRESS_OR_DOMAIN = /^(?:\*?@|([^\s@]+)@)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+)$/u;
const SUBJECT =
  /^subject(?:\s*:\s*|\s+)(?:(?:contains|has|includes)\s+)?(.+?)(?=(?:\s+and)?\s+(?:from|to)\s+\S*@|\s*[:=][^:=]*$)/i;
const ARROW = /\s*(?:[-=–—]+>|[→⇒–—]|\s-\s)\s*/g;
const REMARK = /\s(?:#|\/\/|\().*$/;
const LAST_REMARK = /\s(?:#|\/\/|\()[^:=]*$/;
const BETWEEN_CONDITIONS = /^\s*(?:(?:and|with)\s+|[&+]\s*|,\s*(?=subject\b))?/i;
export const BETWEEN_OUTCOMES = /\s*[,&+]\s*|\s+and\s+/i;
const FLAG = /^(?:(?:mark(?: as)? )?(important)|(archive)d?)$/i;
const LONGEST_CONDITION = 150;

function readCondition(text: string): { condition: Partial<Conditions>; rest: string } | undefined {
  const [words = '', subject] = SUBJECT.exec(text) ?? [];
  if (subject) return { condition: { subject: subject.replace(/^['‘]|['’]$/g, '') }, rest: text.slice(words.length) };
  const [kind = '', isList, isTo] = KIND.exec(text) ?? [];
  const after = text.slice(kind.length);
  const [typed, bracketed] = NAMED.exec(after) ?? BARE.exec(after) ?? [];
  if (!typed) return undefined;
  const [name, rest] = [(bracketed ?? typed).toLowerCase(), after.slice(typed.length)];
  if (isList) return { condition: { source: `list ${name}` }, rest };
  const [, local = '', domain] = ADDRESS_OR_DOMAIN.exec(name) ?? [];
  return domain ? { condition: { [isTo ? 'to' : 'source']: `${local}@${domain}` }, rest } : undefined;
}

function readConditions(text: string): { condition: Partial<Conditions>; rest: string } | undefined {
  const first = readCondition(text);
  const next = first && readConditions(first.rest.replace(BETWEEN_CONDITIONS, ''));
  if (!first || !next || Object.keys(next.condition).some((key) => key in first.condition)) return first;
  return { condition: { ...first.condition, ...next.condition }, rest: next.rest };
}

/** A label's own name may have a comma or an "and" in it, so only `important` and `archive` are split off. */
function readOutcomes(text: string): string[] {
  const flagOf = (part: string): string[] =>
    (FLAG.exec(part) ?? []).slice(1).flatMap((flag) => flag?.toLowerCase() ?? []);
  const parts = text.split(BETWEEN_OUTCOMES);
  const flags = parts.flatMap(flagOf);
  if (flags.length === 0) return [text];
  const label = parts.filter((part) => flagOf(part).length === 0).join(' and ');
  return label ? [label, ...flags] : flags;
}

/** The rules on one line: several when senders share an outcome, or it has more than one. None when it is no rule. */
export function readRules(line: string): TypedRule[] {
  const unquoted = line
    .normalize('NFKC')
    .replace(/["“”„`]|\*\*|mailto:/g, '')
    .replace(ARROW, ': ');
  // A subject may itself have a "#" or a bracket, so there a remark can only follow the outcome.
  const plain = unquoted.replace(/\bsubject[: ]/i.test(unquoted.split(REMARK)[0] ?? '') ? LAST_REMARK : REMARK, '');
  const read = readConditions(plain.trim());
  if (!read) return [];
  const others = /^\s*,/.test(read.rest) ? readRules(read.rest.replace(',', '')) : [];
  const typed = read.rest.replace(/^[\s:=,]+/, '').replace(/[\s.]+$/, '');
  const labels = others.length > 0 ? [...new Set(others.map(({ label }) => label))] : readOutcomes(typed);
  if (labels.some((label) => label === '' || /[@:=]/.test(label))) return [];
  // In "to ana@example.org, ben@example.org: todo", both are recipients.
  const isToList = read.condition.to !== undefined && !read.condition.source && !/^\s*,\s*from\b/i.test(read.rest);
  const alike = others.map((rule) => (isToList && !rule.to ? { ...rule, source: '', to: rule.source } : rule));
  return [...labels.map((label) => ({ source: '', ...read.condition, label })), ...alike];
}

/** "ben@example.org subject invoice" */
export function formatConditions({ source, to, subject }: Conditions): string {
  return [source, to && `to ${to}`, subject && `subject ${subject}`].filter(Boolean).join(' ');
}

export const formatRule = (rule: TypedRule): string => `${formatConditions(rule)}: ${rule.label}`;

/** A sender chooses a list's id and a subject, so a rule is only saved if its line reads back as the same rule. */
export function isWritable(rule: TypedRule): boolean {
  const [read, ...more] = readRules(formatRule(rule));
  const isSame = (key: keyof TypedRule): boolean => (read?.[key] ?? '') === (rule[key] ?? '');
  const isShort = formatConditions(rule).length <= LONGEST_CONDITION;
  return (
    isShort && read !== undefined && more.length === 0 && (['source', 'to', 'subject', 'label'] as const).every(isSame)
  );
}

/** What a rule would name: the message's list, or else its sender. */
export function sourceOf(message: Message): string {
  const list = listIdOf(message);
  return list ? `list ${list}` : message.from.email;
}

function isAddress(email: string, named: string): boolean {
  return named.startsWith('@') ? email.endsWith(named) || email.endsWith(`.${named.slice(1)}`) : email === named;
}

/** Whole words in any order, whatever their case or accents. Scripts without spaces, and emoji, match as they stand. */
function hasWords(subject: string, wanted: string): boolean {
  const [text, words] = [fold(subject), wordsOf(fold(wanted))];
  const present = new Set(wordsOf(text));
  if (words.length === 0) return text.includes(fold(wanted));
  return words.every((word) => (/[\u0e00-\u0e7f\u3040-\u9fff]/.test(word) ? text.includes(word) : present.has(word)));
}

export function matchesRule(message: Message, { source, to, subject }: Conditions): boolean {
  const recipients = [...[...message.to, ...message.cc].map(({ email }) => email), ...(message.deliveredTo ?? [])];
  return (
    (source === '' || source === sourceOf(message) || isAddress(message.from.email, source)) &&
    (to === undefined || recipients.some((email) => isAddress(email, to))) &&
    (subject === undefined || hasWords(message.subject, subject))
  );
}
