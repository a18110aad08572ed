// Rules sort mail by its sender, list, recipient or subject, before any model is asked. They come from LABEL_RULES and memory.md.

import {
  type AgentContext,
  ARCHIVE,
  automationOf,
  BETWEEN_OUTCOMES,
  type CheckDepth,
  categoriesIn,
  essence,
  type Finding,
  fingerprint,
  formatConditions,
  formatRule,
  IMPORTANT,
  isForged,
  type Lesson,
  lessonsIn,
  listIdOf,
  type Message,
  matchesRule,
  optional,
  readRules,
  sourceOf,
  type TypedRule,
  unique,
} from '../../sdk';
import { isBuiltIn, isOwed, SUMMARIZE, shortName } from './labels';

/** A field of one line holds several rules with commas or semicolons between them. A comma may also join outcomes. */
const BETWEEN_RULES =
  /[;；\r\n]|(?<=[:=>→] ?[\p{L}\p{N}_/ ,-]{1,40}),(?=[^,;]*[@.:=>→].)(?! ?(?:important|archive)\b[^@:]*$)/iu;

const RULE_FORMS =
  'one rule a line, such as "ben@example.org: todo", "@example.org subject invoice: todo, important", "to sales@example.com: review" or "list news.example.org: archive"';

/** A line that is no rule is kept, so that it can be named while the others apply. */
export function parseRuleSetting(text: string): (TypedRule | { unreadable: string })[] {
  const lines = lessonsIn(text.split(/[\r\n]+/)).flatMap((lesson) => lesson.text.split(BETWEEN_RULES));
  return lines.flatMap((line): ReturnType<typeof parseRuleSetting> => {
    const rules = readRules(line);
    return rules.length > 0 || line.trim() === '' ? rules : [{ unreadable: line.trim().slice(0, 200) }];
  });
}

export const rulesSetting = {
  ...optional(
    'LABEL_RULES',
    RULE_FORMS,
    parseRuleSetting,
    'Your own rules by sender, list, recipient or subject, one a line.',
  ),
  title: 'Rules',
  kind: 'long-text' as const,
};

/** Hashes of the rules that we wrote and have not withdrawn. If such a line is missing, the owner deleted it. */
export const WRITTEN_RULES = 'written-rules';
/** After an address, more words than this are a remark about someone, not a mistyped label. */
const WORDS_IN_A_LABEL = 2;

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

export const ruleHash = (rule: TypedRule): string => fingerprint(formatRule(rule));

/** Absence notices and invitations are automatic too, but come from a person's address. */
export function isFromMachine(message: Message): boolean {
  return (
    listIdOf(message) !== undefined || ['newsletter', 'notification', 'bounce'].includes(automationOf(message) ?? '')
  );
}

const isFlag = (outcome: string): boolean => outcome === IMPORTANT || outcome === ARCHIVE;

/** Whether it gives all of this source's mail a label. */
export function isLabelRuleFor(source: string, rule: TypedRule): boolean {
  return formatConditions(rule) === source && !isFlag(rule.label);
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
    categories.find((key) => isNamed(shortName(labelName(key)))) ??
    [typed].find(isFlag)
  );
}

/** "todo, Bills" is two rules, unless a label has that very name. Only one of them may say what is owed. */
function withKey(rule: TypedRule, context: Labels): TypedRule[] {
  const names = categoryNamed(rule.label, context) ? [rule.label] : rule.label.split(BETWEEN_OUTCOMES);
  const labels = names.flatMap((name) => categoryNamed(name, context) ?? []);
  const isValid = labels.length === names.length && labels.filter(isBuiltIn).length <= 1;
  return isValid ? labels.map((label) => ({ ...rule, label })) : [];
}

function unknownLabel(rule: TypedRule, { labels, labelName }: Labels): string {
  const names = categoriesIn(labels).map((key) => labelName(key));
  return `The rule for ${formatConditions(rule)} names the label "${rule.label}"; use one of ${names.join(', ')}. It may also say ${IMPORTANT} or ${ARCHIVE}.`;
}

/** Why a line of memory.md that was meant as a rule is not applied. */
export function problemInLesson({ text }: Lesson, context: Labels): string | undefined {
  const wrong = readRules(text).find(
    (rule) => rule.label.split(' ').length <= WORDS_IN_A_LABEL && withKey(rule, context).length === 0,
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
      return withKey(line, context).length > 0 ? [] : `${name}: ${unknownLabel(line, context)}`;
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

/** More conditions come first; then a sender, a list, and the longest domain. */
function specificity({ source, to, subject }: Rule): number {
  const ofSource = source.startsWith('@') ? source.length : source.startsWith('list ') ? 300 : source ? 400 : 0;
  return 1000 * [source, to, subject].filter(Boolean).length + ofSource;
}

const namesSender = ({ source }: Rule): boolean => source !== '' && !source.startsWith('list ');

/** What the rules say about one mail. */
export interface Ruling {
  /** The most specific rule that names one of the four labels or a topic. Failing that, one that archives. */
  deciding?: Rule;
  /** The most specific rule that names one of the four labels. */
  label?: string;
  topics: string[];
  isImportant: boolean;
  archives: boolean;
}

export function rulingOn(message: Message, rules: Rule[]): Ruling {
  // What was learnt about a machine never decides about a person who writes from its address.
  const matching = rules
    .filter(({ learnt, source }) => !learnt || (source === sourceOf(message) && isFromMachine(message)))
    .filter((rule) => matchesRule(message, rule))
    // A rule's label still holds for forged mail, since the owner's own web form often fails DMARC too.
    .filter((rule) => !(rule.label === IMPORTANT && namesSender(rule) && isForged(message)))
    .sort((a, b) => specificity(b) - specificity(a));
  const labelling = matching.filter(({ label }) => !isFlag(label));
  const [first] = labelling;
  const archiving = matching.find(({ label }) => label === ARCHIVE);
  // A narrower rule is an exception to a wider one: "@shop.example: archive" spares "subject invoice: todo" from there.
  const holds = (rule: Rule): boolean => !first || specificity(rule) >= specificity(first);
  const isImportant = matching.some(({ label }) => label === IMPORTANT);
  const archives =
    archiving !== undefined &&
    holds(archiving) &&
    !matching.some((rule) => rule.label === IMPORTANT && specificity(rule) > specificity(archiving));
  const label = labelling.find((rule) => isBuiltIn(rule.label) && (holds(rule) || isOwed(rule.label)))?.label;
  const topics = labelling.filter((rule) => !isBuiltIn(rule.label) && (holds(rule) || isOwed(label ?? '')));
  return {
    deciding: first ?? (archives ? archiving : undefined),
    label,
    topics: unique(topics.map((rule) => rule.label)),
    isImportant,
    archives,
  };
}

export function reasonOf(rule: Rule, { labelName }: Labels): string {
  const { source, label, learnt } = rule;
  return learnt
    ? `Learnt rule: you twice moved mail from ${source} to ${labelName(label)}.`
    : `Your rule for ${formatConditions(rule)}.`;
}
