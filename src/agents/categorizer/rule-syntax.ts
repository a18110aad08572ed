import { essence, lessonsIn } from '../../sdk';

const KIND = /^(?:(list)(?:[- ]?id)?|from|sender|domain)(?:\s*:\s*|\s+)/i;
const NAMED = /^[^<>@:=]*<([^<>\s]+)>/;
const BARE = /^(?:[^\s<>:,@]*@)?[\p{L}\p{N}_+.-]+/u;
const ADDRESS_OR_DOMAIN = /^(?:\*?@|([^\s@]+)@)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+)$/u;
const ARROW = /\s*(?:[-=–—]+>|[→⇒–—]|\s-\s)\s*/g;
/** A field of one line holds several rules with commas or semicolons between them. */
const BETWEEN_RULES = /[;；\r\n]|(?<=[:=>→] ?[\p{L}_/ -]{1,40}),/u;

export interface TypedRule {
  /** `ben@example.org`, `@example.org` or `list news.example.org`. */
  source: string;
  label: string;
}

function readSource(text: string): { source: string; rest: string } | undefined {
  const [kind = '', isList] = KIND.exec(text) ?? [];
  const after = text.slice(kind.length);
  const [typed, bracketed] = NAMED.exec(after) ?? BARE.exec(after) ?? [];
  if (!typed) return undefined;
  const [name, rest] = [(bracketed ?? typed).toLowerCase(), after.slice(typed.length)];
  if (isList) return { source: `list ${name}`, rest };
  const [, local = '', domain] = ADDRESS_OR_DOMAIN.exec(name) ?? [];
  return domain ? { source: `${local}@${domain}`, rest } : undefined;
}

/** The rules on one line: one, or several when senders share a label. None when the line is no rule. */
export function readRules(line: string): TypedRule[] {
  const plain = line
    .normalize('NFKC')
    .replace(/\s(?:#|\/\/|\().*$/, '')
    .replace(/["“”„`]|\*\*|mailto:/g, '')
    .replace(ARROW, ': ');
  const read = readSource(plain.trim());
  if (!read) return [];
  const others = /^\s*,/.test(read.rest) ? readRules(read.rest.replace(',', '')) : [];
  const label = others[0]?.label ?? read.rest.replace(/^[\s:=,]+/, '').replace(/[\s.]+$/, '');
  return label === '' || /[@:=]/.test(label) ? [] : [{ source: read.source, label }, ...others];
}

/** "Reply needed" and "To-do" are labels too. */
export function categoryNamed(typed: string, categories: string[]): string | undefined {
  const plain = (name: string): string => essence(name).toLowerCase();
  return categories.find((category) => plain(category) === plain(typed).replace('summarise', 'summarize'));
}

export function unknownLabel({ source, label }: TypedRule, categories: string[]): string {
  return `The rule for ${source} names the label "${label}"; use one of ${categories.join(', ')}.`;
}

export const RULE_FORMS =
  'one rule a line, such as "ben@example.org: todo", "@example.org: review" or "list news.example.org: summarize"';

/** A line that is no rule is kept, so that it can be named while the others apply. */
export function parseRuleSetting(text: string): (TypedRule | { unreadable: string })[] {
  const lines = lessonsIn(text.split(/[\r\n]+/)).flatMap((lesson) => lesson.text.split(BETWEEN_RULES));
  return lines.flatMap((line): ReturnType<typeof parseRuleSetting> => {
    const rules = readRules(line);
    return rules.length > 0 || line.trim() === '' ? rules : [{ unreadable: line.trim().slice(0, 200) }];
  });
}
