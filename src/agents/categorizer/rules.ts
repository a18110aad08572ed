// Rules sort mail by its sender, domain or list, before any model is asked. They come from LABEL_RULES and memory.md.

import {
  type AgentContext,
  automationOf,
  type CheckDepth,
  categoriesIn,
  essence,
  type Finding,
  fingerprint,
  isInDomain,
  type Lesson,
  lessonsIn,
  listIdOf,
  type Message,
  optional,
} from '../../sdk';
import { SUMMARIZE, shortName } from './labels';

const KIND = /^(?:(list)(?:[- ]?id)?|from|sender|domain)(?:\s*:\s*|\s+)/i;
const NAMED = /^[^<>@:=]*<([^<>\s]+)>/;
const BARE = /^(?:[^\s<>:,@]*@)?[\p{L}\p{N}_+.-]+/u;
const ADDRESS_OR_DOMAIN = /^(?:\*?@|([^\s@]+)@)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+)$/u;
const ARROW = /\s*(?:[-=–—]+>|[→⇒–—]|\s-\s)\s*/g;
/** A field of one line holds several rules with commas or semicolons between them. */
const BETWEEN_RULES = /[;；\r\n]|(?<=[:=>→] ?[\p{L}\p{N}_/ -]{1,40}),/u;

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

const RULE_FORMS =
  'one rule a line, such as "ben@example.org: todo", "@example.org: review" or "list news.example.org: summarize"';

/** A line that is no rule is kept, so that it can be named while the others apply. */
export function parseRuleSetting(text: string): (TypedRule | { unreadable: string })[] {
  const lines = lessonsIn(text.split(/[\r\n]+/)).flatMap((lesson) => lesson.text.split(BETWEEN_RULES));
  return lines.flatMap((line): ReturnType<typeof parseRuleSetting> => {
    const rules = readRules(line);
    return rules.length > 0 || line.trim() === '' ? rules : [{ unreadable: line.trim().slice(0, 200) }];
  });
}

export const rulesSetting = {
  ...optional('LABEL_RULES', RULE_FORMS, parseRuleSetting, 'Your own rules by sender, domain or list, one a line.'),
  kind: 'long-text' as const,
};

/** Hashes of the rules that we wrote and have not withdrawn. If such a line is missing, the owner deleted it. */
export const WRITTEN_RULES = 'written-rules';
/** After an address, more words than this are a remark about someone, not a mistyped label. */
const WORDS_IN_A_LABEL = 2;
const LONGEST_SOURCE = 150;

export interface Rule extends TypedRule {
  /** Its line in memory.md, if we wrote it and the owner has not changed it. */
  learnt?: string;
}

/** All that the owner wrote, and all that was learnt, about sorting. */
export interface RuleSet {
  rules: Rule[];
  /** The other lines of memory.md, which only a model can follow. */
  notes: string[];
}

export const formatRule = ({ source, label }: TypedRule): string => `${source}: ${label}`;

export const ruleHash = (rule: TypedRule): string => fingerprint(formatRule(rule));

/** What a rule would name: the message's list, or else its sender. */
export function sourceOf(message: Message): string {
  const list = listIdOf(message);
  return list ? `list ${list}` : message.from.email;
}

/** Absence notices and invitations are automatic too, but come from a person's address. */
export function isFromMachine(message: Message): boolean {
  return (
    listIdOf(message) !== undefined || ['newsletter', 'notification', 'bounce'].includes(automationOf(message) ?? '')
  );
}

type Labels = Pick<AgentContext, 'labels' | 'labelName'>;

/**
 * A rule may name a category by its key, its name in Gmail, or the last part of a nested name. "Reply needed" and
 * "To-do" count too. Keys come first, since the rules that we write use them.
 */
function categoryNamed(typed: string, { labels, labelName }: Labels): string | undefined {
  const plain = (name: string): string => essence(name).toLowerCase().replace('summarise', SUMMARIZE);
  const categories = categoriesIn(labels);
  // A name made only of emoji has no letters to compare.
  const isNamed = (name: string): boolean => (plain(name) || name) === (plain(typed) || typed);
  return (
    categories.find(isNamed) ??
    categories.find((key) => isNamed(labelName(key))) ??
    categories.find((key) => isNamed(shortName(labelName(key))))
  );
}

function withKey(rule: TypedRule, context: Labels): TypedRule[] {
  const label = categoryNamed(rule.label, context);
  return label ? [{ ...rule, label }] : [];
}

function unknownLabel({ source, label }: TypedRule, { labels, labelName }: Labels): string {
  const names = categoriesIn(labels).map((key) => labelName(key));
  return `The rule for ${source} names the label "${label}"; use one of ${names.join(', ')}.`;
}

/** Why a line of memory.md that was meant as a rule is not applied. */
export function problemInLesson({ text }: Lesson, context: Labels): string | undefined {
  const wrong = readRules(text).find(
    ({ label }) => label.split(' ').length <= WORDS_IN_A_LABEL && !categoryNamed(label, context),
  );
  return wrong && unknownLabel(wrong, context);
}

/** A wrong rule stops only itself: it is left out of `rules`, and `problems` says why. */
export function rulesInSetting(context: AgentContext): { rules: Rule[]; problems: string[] } {
  const { name } = rulesSetting;
  const lines = context.settings.get(rulesSetting) ?? [];
  return {
    rules: lines.flatMap((line) => ('unreadable' in line ? [] : withKey(line, context))),
    problems: lines.flatMap((line) => {
      if ('unreadable' in line) return `${name} has the line ${JSON.stringify(line.unreadable)}; use ${RULE_FORMS}.`;
      return categoryNamed(line.label, context) ? [] : `${name}: ${unknownLabel(line, context)}`;
    }),
  };
}

/** Only a thorough check looks at memory.md, which takes a request to Drive. */
export function checkRules(context: AgentContext, depth: CheckDepth): Finding[] {
  const problem = (message: string): Finding => ({ level: 'problem', subject: 'Rules', message });
  const lessons = depth === 'thorough' ? lessonsIn(context.lessons(true)) : [];
  return [
    ...rulesInSetting(context).problems.map((message) => ({
      ...problem(message),
      setting: rulesSetting.name,
      consequence: 'Your other rules still apply.',
    })),
    ...lessons.flatMap((lesson) => problemInLesson(lesson, context) ?? []).map((text) => problem(`memory.md: ${text}`)),
  ];
}

/** The sender chooses a list's id, so a rule is only saved if its line parses back to the same rule. */
export function isWritable(rule: TypedRule): boolean {
  const read = readRules(formatRule(rule)).map(formatRule);
  return rule.source.length <= LONGEST_SOURCE && read.length === 1 && read[0] === formatRule(rule);
}

/** The owner's rules come first. */
export function readRuleSet(context: AgentContext, fresh: boolean): RuleSet {
  const written = context.memory.recall<string[]>(WRITTEN_RULES) ?? [];
  const rulesIn = ({ line, entry, text }: Lesson): Rule[] =>
    readRules(text)
      .flatMap((rule) => withKey(rule, context))
      .map((rule) => {
        const isOurs = entry !== text && text === formatRule(rule) && written.includes(ruleHash(rule));
        return isOurs ? { ...rule, learnt: line } : rule;
      });

  const lessons = lessonsIn(context.lessons(fresh)).map((lesson) => ({ ...lesson, rules: rulesIn(lesson) }));
  const rules = [...rulesInSetting(context).rules, ...lessons.flatMap((lesson) => lesson.rules)];
  return {
    rules: [...rules.filter(({ learnt }) => !learnt), ...rules.filter(({ learnt }) => learnt)],
    notes: lessons.filter((lesson) => lesson.rules.length === 0).map(({ text }) => text),
  };
}

/** The most specific rule: for the sender, then the list, then the longest domain. */
export function ruleFor(message: Message, rules: Rule[]): Rule | undefined {
  const { email } = message.from;
  // What was learnt about a machine never decides about a person who writes from its address.
  const usable = rules.filter(
    ({ learnt, source }) => !learnt || (source === sourceOf(message) && isFromMachine(message)),
  );
  const domains = usable.filter(({ source }) => source.startsWith('@') && isInDomain(email, source.slice(1)));
  return (
    usable.find(({ source }) => source === email) ??
    usable.find(({ source }) => source === sourceOf(message)) ??
    domains.sort((a, b) => b.source.length - a.source.length)[0]
  );
}

export function reasonOf({ source, label, learnt }: Rule, { labelName }: Labels): string {
  return learnt
    ? `Learnt rule: you twice moved mail from ${source} to ${labelName(label)}.`
    : `Your rule for ${source}.`;
}
