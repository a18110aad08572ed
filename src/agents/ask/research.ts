// Gathers the sources for one question, from mail, attachments and knowledge, within a fixed share of Gmail's quota.

import { type AgentContext, type Briefing, documentsOf, existing, type Message, unique, unreadNotice } from '../../sdk';
import { partOf, partsOf, type Ranked, type Ranker, rankerFor, type Source } from './passages';
import type { Query, Term } from './query';
import { COST, readable, readBest, survey } from './search';

/** What one question may spend of Gmail's 6,000 units a minute. It leaves room for the account's own details. */
const UNITS_PER_QUESTION = 1880;
const UNITS_FOR_FILES = 240;
const UNITS_PER_FILE = 20;
const MOST_PASSAGES = 4;
/** Mail in the open thread, or cited by the last answer, counts as if it had one more fairly rare term. */
const CONTEXT_BONUS = 4;

/** Where the owner is asking from. */
export interface Focus {
  threadId?: string;
  /** The messages that the last answer cited. */
  cited?: string[];
}

export interface Research {
  /** Searches, and reads for at most this share of the units that are left. */
  lookFor(query: Query, share: number): void;
  ranked(): Ranked[];
  ranker(): Ranker;
  /** The newest message that was read of a thread, whether or not it matches. */
  newestIn(threadId: string | undefined): Source[];
  hasUnitsLeft(): boolean;
  /** The words that were searched for, and those of them that no mail has. */
  searched: Set<string>;
  unmatched: Set<string>;
  /** A sentence on each file that was wanted and could not be read. */
  unread(): string[];
}

function toSource(message: Message, bonus: number): Source {
  const files = documentsOf(message).flatMap(({ filename, text }) => partOf(text ?? filename, { file: filename }));
  return { title: message.subject, parts: [...partsOf(message), ...files], message, bonus };
}

export function startResearch(question: Query, focus: Focus, { mail }: AgentContext, briefing?: Briefing): Research {
  const messages = new Map<string, Message>();
  const documents = new Map<string, Source>();
  const circumstances = new Map<string, number>();
  const rarity = new Map<Term, number>();
  const withFiles = new Set<string>();
  const [searched, unmatched] = [new Set<string>(), new Set<string>()];
  let units = UNITS_PER_QUESTION - UNITS_FOR_FILES;
  let unitsForFiles = UNITS_FOR_FILES;
  let ranking: Ranked[] | undefined;

  const keep = (read: Message[]): void => {
    for (const message of read) if (!withFiles.has(message.id)) messages.set(message.id, message);
    if (read.length > 0) ranking = undefined;
  };
  const bonusOf = ({ id, threadId }: Message): number =>
    (circumstances.get(id) ?? 0) + (threadId === focus.threadId || focus.cited?.includes(id) ? CONTEXT_BONUS : 0);
  const ranker = (): Ranker => rankerFor(question, rarity);
  const ranked = (): Ranked[] => {
    ranking ??= ranker().rank([
      ...[...messages.values()].map((each) => toSource(each, bonusOf(each))),
      ...documents.values(),
    ]);
    return ranking;
  };

  /** Gmail also searches inside files, so its `hits` may show nothing in their text. They take turns with the best texts. */
  function readFiles(hits: string[]): void {
    const best = ranked().flatMap(({ message }) => message?.id ?? []);
    const inTurns = Array.from({ length: 5 }, (_, place) => [hits[place] ?? '', best[place] ?? '']).flat();
    const chosen = unique(inTurns).flatMap((id) => {
      const message = withFiles.has(id) ? undefined : messages.get(id);
      const cost = UNITS_PER_FILE * (message ? documentsOf(message).length : 0);
      if (!message || cost === 0 || cost > unitsForFiles) return [];
      unitsForFiles -= cost;
      return [message];
    });
    keep(mail.withAttachments(chosen));
    for (const { id } of chosen) withFiles.add(id);
  }

  function lookFor(query: Query, share: number): void {
    const words = query.terms.map(({ word }) => word);
    const found = survey(query, mail);
    const read = readBest(found.candidates, messages, share * (units - found.units), mail);
    units -= found.units + read.units;
    // A later search is made because the earlier words were not enough, so its own count for more.
    for (const [term, weight] of rarity) {
      if (words.includes(term.word)) rarity.delete(term);
      else rarity.set(term, weight / 2);
    }
    for (const [term, weight] of found.rarity) rarity.set(term, weight);
    for (const word of [...words, query.periodText ?? []].flat()) searched.add(word);
    for (const { word } of found.unmatched) unmatched.add(word);
    for (const each of found.candidates)
      if (!circumstances.has(each.id)) circumstances.set(each.id, each.circumstances);

    // The owner reads the answer, so knowledge that is kept for any of their addresses may be used.
    const aliases = mail.owner().identities.map(({ email }) => email);
    for (const { name, text } of briefing?.search({ texts: [words.join(' ')], aliases }).slice(0, MOST_PASSAGES) ?? [])
      documents.set(name + text, { title: name, parts: partOf(text), bonus: 0 });
    keep(read.messages);
    ranking = undefined;
    readFiles(found.candidates.flatMap(({ id }) => (messages.has(id) ? [id] : [])));
  }

  const threadIds = focus.threadId ? [focus.threadId] : [];
  keep(
    readable([...existing(mail.conversations(threadIds)).flat(), ...existing(mail.messages(focus.cited ?? []))], mail),
  );
  units -= COST.thread * threadIds.length + COST.message * (focus.cited?.length ?? 0);

  return {
    lookFor,
    ranked,
    ranker,
    searched,
    unmatched,
    newestIn: (threadId) =>
      [...messages.values()]
        .filter((message) => message.threadId === threadId)
        .sort((a, b) => b.date - a.date)
        .slice(0, 1)
        .map((message) => toSource(message, 0)),
    hasUnitsLeft: () => units >= 3 * COST.thread,
    unread: () => [...withFiles].flatMap((id) => unreadNotice(messages.get(id) as Message) ?? []),
  };
}
