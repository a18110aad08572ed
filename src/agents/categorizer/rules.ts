import {
  type AgentContext,
  automationOf,
  categoriesIn,
  fingerprint,
  isInDomain,
  type Lesson,
  lessonsIn,
  listIdOf,
  type Message,
  type Settings,
} from '../../sdk';
import { categoryNamed, RULE_FORMS, readRules, type TypedRule, unknownLabel } from './rule-syntax';
import { categorizerSettings } from './settings';

/** The marks of the rules that we wrote and have not withdrawn. One whose line is missing, the owner deleted. */
export const WRITTEN_RULES = 'written-rules';
/** After an address, more words than this are a remark about someone, not a mistyped label. */
const WORDS_IN_A_LABEL = 2;
const LONGEST_SOURCE = 150;

export interface Rule extends TypedRule {
  /** Its line in memory.md, if we wrote it and the owner has not changed it. */
  learnt?: string;
}

/** All that the owner wrote, and all that was learnt, about sorting. */
export interface Rulebook {
  rules: Rule[];
  /** The other lines of memory.md, which only a model can follow. */
  notes: string[];
}

export const spellRule = ({ source, label }: TypedRule): string => `${source}: ${label}`;

export const markOf = (rule: TypedRule): string => fingerprint(spellRule(rule));

/** Its list, or else its sender. */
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

function resolved(rule: TypedRule, categories: string[]): TypedRule[] {
  const label = categoryNamed(rule.label, categories);
  return label ? [{ ...rule, label }] : [];
}

/** Why a line of memory.md that was meant as a rule is not applied. */
export function faultIn({ text }: Lesson, categories: string[]): string | undefined {
  const wrong = readRules(text).find(
    ({ label }) => label.split(' ').length <= WORDS_IN_A_LABEL && !categoryNamed(label, categories),
  );
  return wrong && unknownLabel(wrong, categories);
}

/** A wrong rule stops only itself: it is left out of `rules`, and `faults` says why. */
export function rulesInSetting(settings: Settings, categories: string[]): { rules: Rule[]; faults: string[] } {
  const { name } = categorizerSettings.rules;
  const lines = settings.get(categorizerSettings.rules) ?? [];
  return {
    rules: lines.flatMap((line) => ('unreadable' in line ? [] : resolved(line, categories))),
    faults: lines.flatMap((line) => {
      if ('unreadable' in line) return `${name} has the line ${JSON.stringify(line.unreadable)}; use ${RULE_FORMS}.`;
      return categoryNamed(line.label, categories) ? [] : `${name}: ${unknownLabel(line, categories)}`;
    }),
  };
}

/** The sender chooses a list's id, so only one that reads back as this very rule may be written down. */
export function readsBack(rule: TypedRule): boolean {
  const read = readRules(spellRule(rule)).map(spellRule);
  return rule.source.length <= LONGEST_SOURCE && read.length === 1 && read[0] === spellRule(rule);
}

/** The owner's rules come first. */
export function readRulebook(context: AgentContext, fresh: boolean): Rulebook {
  const categories = categoriesIn(context.labels);
  const written = context.memory.recall<string[]>(WRITTEN_RULES) ?? [];
  const rulesIn = ({ line, entry, text }: Lesson): Rule[] =>
    readRules(text)
      .flatMap((rule) => resolved(rule, categories))
      .map((rule) => {
        const isOurs = entry !== text && text === spellRule(rule) && written.includes(markOf(rule));
        return isOurs ? { ...rule, learnt: line } : rule;
      });

  const lessons = lessonsIn(context.lessons(fresh)).map((lesson) => ({ ...lesson, rules: rulesIn(lesson) }));
  const rules = [...rulesInSetting(context.settings, categories).rules, ...lessons.flatMap((lesson) => lesson.rules)];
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

export function reasonOf({ source, label, learnt }: Rule): string {
  return learnt ? `Learnt rule: you twice moved mail from ${source} to ${label}.` : `Your rule for ${source}.`;
}
