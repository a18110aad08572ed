import type { AgentKnowledge, Document, Topic } from '../../core/ports/knowledge';
import { appliesTo } from '../aliases';
import { type Report, warning } from '../faults';
import type { Reference } from '../references';
import { type PassageSearch, relevantSkills, withinBudget } from './search';
import { tokensOf } from './words';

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
  leastForPassages: 2500,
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

const total = (documents: Document[]): number => documents.reduce((sum, document) => sum + tokensOf(document), 0);

const shortestFirst = (references: Reference[]): Reference[] =>
  references
    .map((reference) => ({ reference, tokens: tokensOf(reference) }))
    .sort((a, b) => a.tokens - b.tokens)
    .map(({ reference }) => reference);

const plain = ({ name, source, text }: Document): Document => ({ name, source, text });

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
  const first = withinBudget(user, BUDGET.whole);
  const fits = total(first) + total(others) <= BUDGET.whole;
  return [
    ...first,
    ...(fits ? others : withinBudget(shortestFirst(others), BUDGET.wholeBesidePassages - total(first))),
  ];
}

function roomForPassages(used: number, { texts }: Topic): number {
  const besideMail = BUDGET.withMail - used - tokensOf({ name: '', text: texts.join('\n') });
  return Math.min(BUDGET.total - used, Math.max(BUDGET.leastForPassages, besideMail));
}

/** Decides once what goes in whole, so that prompts start alike, and searches the rest for each topic. */
export function selectFrom(
  collection: Collection,
  indexOf: (references: Reference[]) => PassageSearch,
  report: Report,
): Selection {
  const { user, global, own, skills } = collection;
  const all = withoutRepeats([...user, ...global, ...own]);
  const forAllMail = all.filter((reference) => reference.aliases.length === 0 && !user.includes(reference));
  const whole = new Set(chooseWhole(user, forAllMail));
  const wholeTokens = total([...whole]);
  const inGlobalLayer = new Set([...user, ...global].filter((reference) => whole.has(reference)));
  for (const skill of skills.filter((each) => tokensOf(each) > BUDGET.skills)) {
    report(warning(skill.source, 'Skipped. A skill may be about 8,000 characters long; split or shorten it.'));
  }

  function find(texts: string[], among: Reference[], tokens: number): Document[] {
    if (among.length === 0 || texts.length === 0) return [];
    const allowed = new Set<Reference | undefined>(among);
    const ranked = indexOf(all)(texts, (position) => allowed.has(all[position]));
    return withinBudget(ranked, tokens);
  }

  const visible = (references: Reference[], topic: Topic): Reference[] =>
    references.filter(({ aliases }) => appliesTo(aliases, topic.aliases));

  return {
    global: [...inGlobalLayer].map(plain),
    about(topic) {
      const candidates = visible(all, topic);
      const forAlias = shortestFirst(candidates.filter(({ aliases }) => aliases.length > 0));
      const added = withinBudget(forAlias, BUDGET.whole - wholeTokens);
      const documents = [...candidates.filter((each) => whole.has(each) && !inGlobalLayer.has(each)), ...added];
      const chosenSkills = withinBudget(relevantSkills(visible(skills, topic), topic.texts), BUDGET.skills);
      const rest = candidates.filter((each) => !whole.has(each) && !added.includes(each));
      return {
        documents: documents.map(plain),
        passages: find(topic.texts, rest, roomForPassages(wholeTokens + total(added) + total(chosenSkills), topic)),
        skills: chosenSkills.map(plain),
      };
    },
    search: (topic) => find(topic.texts, visible(all, topic), BUDGET.search),
  };
}
