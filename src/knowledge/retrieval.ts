// Chooses the knowledge for a prompt: whole documents while they fit, then the passages and skills that match the mail.

import { lazy } from '../core/lists';
import type { AgentKnowledge, Document, Topic } from '../core/ports/knowledge';
import { appliesTo } from './aliases';
import { type Report, warning } from './errors';
import { type Reference, tokensOf } from './references';
import { relevantPassages, relevantSkills, type Wanted } from './relevance';
import { createSearcher } from './word-index';

/** In tokens. */
const BUDGET = {
  /** Whole documents, passages and skills together. */
  total: 9000,
  whole: 6000,
  /** When not everything fits, only short documents go in whole, which leaves room for passages. */
  wholeBesidePassages: 2000,
  /** Knowledge and mail together, which leaves room under 15,000 for the role, instructions and headers. */
  withMail: 12_000,
  /** What is left to passages however long the mail is. */
  leastForPassages: 2000,
  skills: 2000,
  search: 2500,
};

export interface Collection {
  /** `user.md`, which has the first claim on the budget. */
  user: Reference[];
  global: Reference[];
  own: Reference[];
  skills: Reference[];
}

export interface Selection {
  global: Document[];
  about(topic: Topic): Pick<AgentKnowledge, 'documents' | 'passages' | 'skills'>;
  search(topic: Topic): Document[];
}

const total = (references: Reference[]): number => references.reduce((sum, { tokens }) => sum + tokens, 0);

const shortestFirst = (references: Reference[]): Reference[] => [...references].sort((a, b) => a.tokens - b.tokens);

const toDocument = ({ name, source, text }: Reference): Document => ({ name, source, text: text() });

/** Takes each in turn that still fits. */
function withinBudget<T>(items: T[], tokens: number, costOf: (item: T) => number): T[] {
  let room = tokens;
  return items.filter((item) => {
    const cost = costOf(item);
    if (cost > room) return false;
    room -= cost;
    return true;
  });
}

const thatFit = (references: Reference[], room: number): Reference[] =>
  withinBudget(references, room, ({ tokens }) => tokens);

/** A file that two sources hold counts once, and keeps a limit to an alias that either of them sets. */
function withoutRepeats(references: Reference[]): Reference[] {
  const limited = new Set(references.filter(({ aliases }) => aliases.length > 0).map(({ fileId }) => fileId));
  const seen = new Set<string>();
  return references.filter(({ fileId, aliases }) => {
    const key = `${fileId} ${aliases}`;
    if (seen.has(key) || (aliases.length === 0 && limited.has(fileId))) return false;
    seen.add(key);
    return true;
  });
}

function chooseWhole(user: Reference[], others: Reference[]): Reference[] {
  const first = thatFit(user, BUDGET.whole);
  const fits = total(first) + total(others) <= BUDGET.whole;
  return [...first, ...(fits ? others : thatFit(shortestFirst(others), BUDGET.wholeBesidePassages - total(first)))];
}

function roomForPassages(used: number, { texts }: Topic): number {
  const besideMail = BUDGET.withMail - used - tokensOf({ name: '', text: texts.join('\n') });
  return Math.min(BUDGET.total - used, Math.max(BUDGET.leastForPassages, besideMail));
}

/** Decides once what goes in whole, so that prompts start alike, and searches the rest for each topic. */
export function selectFrom({ user, global, own, skills }: Collection, report: Report): Selection {
  const all = withoutRepeats([...user, ...global, ...own]);
  const forAllMail = all.filter((reference) => reference.aliases.length === 0 && !user.includes(reference));
  const whole = new Set(chooseWhole(user, forAllMail));
  const wholeTokens = total([...whole]);
  const inGlobalLayer = new Set([...user, ...global].filter((reference) => whole.has(reference)));
  const searcher = lazy(() => createSearcher(all));
  for (const skill of skills.filter(({ tokens }) => tokens > BUDGET.skills)) {
    report(warning(skill.source, 'Skipped. A skill may be about 8,000 characters long; split or shorten it.'));
  }

  function find(among: Reference[], { texts }: Topic, wanted: Wanted, tokens: number): Document[] {
    if (among.length === 0 || texts.length === 0) return [];
    return withinBudget(relevantPassages(searcher(), among, texts, wanted), tokens, tokensOf);
  }

  const visible = (references: Reference[], topic: Topic): Reference[] =>
    references.filter(({ aliases }) => appliesTo(aliases, topic.aliases));

  return {
    global: [...inGlobalLayer].map(toDocument),
    about(topic) {
      const candidates = visible(all, topic);
      const forAlias = shortestFirst(candidates.filter(({ aliases }) => aliases.length > 0));
      const added = thatFit(forAlias, BUDGET.whole - wholeTokens);
      const documents = [...candidates.filter((each) => whole.has(each) && !inGlobalLayer.has(each)), ...added];
      const chosenSkills = thatFit(relevantSkills(visible(skills, topic), topic.texts), BUDGET.skills);
      const rest = candidates.filter((each) => !whole.has(each) && !added.includes(each));
      const room = roomForPassages(wholeTokens + total(added) + total(chosenSkills), topic);
      return {
        documents: documents.map(toDocument),
        passages: find(rest, topic, 'good-matches', room),
        skills: chosenSkills.map(toDocument),
      };
    },
    // Whoever searches wants the best match, however weak.
    search: (topic) => find(visible(all, topic), topic, 'any-match', BUDGET.search),
  };
}
