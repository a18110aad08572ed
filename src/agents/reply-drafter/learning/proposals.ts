import { organisationOf, toLesson } from '../../../knowledge/lessons';
import { wordsOf } from '../../../knowledge/retrieval/words';
import { findFacts } from '../../../mail/facts';
import { wordsOf as spelledWords } from '../../../mail/wording';
import type { StudiedEdit } from './difference';
import { groundedAdvice, isParticular, saysToLeaveOut } from './grounding';
import { type DraftingLesson, isSameScope, reaches, readAdvice, type Scope, spellAdvice } from './lessons';
import type { Suggestion } from './prompt';

const LONGEST_ADVICE = 200;
const LONGEST_TOPIC = 2;

/** A suggestion of the model's that has passed the checks. */
export interface Proposal {
  scope: Scope;
  advice: string;
  repeats?: DraftingLesson;
  replaces?: DraftingLesson;
}

/** The model picks the kind of scope. Whom it names is taken from the sent mail, and a topic from the owner's words. */
function scopeOf({ scope, topic }: Suggestion, { correspondent: { email }, added, removed }: StudiedEdit): Scope {
  if (scope === 'everyone') return { kind: scope, name: '' };
  const domain = organisationOf(email);
  if (scope === 'domain' && domain) return { kind: scope, name: domain };
  const [named, changed] = [wordsOf(topic), [...added, ...removed].flatMap(wordsOf)];
  const isOwnersTopic =
    scope === 'topic' &&
    named.length > 0 &&
    spelledWords(topic).length <= LONGEST_TOPIC &&
    named.every((word) => changed.includes(word));
  return isOwnersTopic
    ? { kind: scope, name: spelledWords(topic.toLowerCase()).join(' ') }
    : { kind: 'sender', name: email };
}

/** A fact belongs to one mail, and a correspondent's name must not reach the drafts for others. */
function isLasting(advice: string, scope: Scope, { correspondent }: StudiedEdit): boolean {
  const names =
    scope.kind === 'sender' ? [] : spelledWords(correspondent.name).filter((word) => /^\p{Lu}./u.test(word));
  const hasName = spelledWords(advice).some((word) => names.includes(word));
  return advice.length <= LONGEST_ADVICE && !hasName && findFacts(advice.replace(/[[\]]/g, ' ')).length === 0;
}

/** An odd address, or markup in the advice, could make the line say something else when it is read back. */
function readsBack(scope: Scope, advice: string): boolean {
  const read = readAdvice(toLesson(spellAdvice({ scope, advice, times: 1 })));
  return isSameScope(read.scope, scope) && read.advice === advice && !advice.includes('<!');
}

/** A deletion can be provoked by a stranger, so it overturns no lesson about something else. */
function bearsOn({ advice }: DraftingLesson, { added, removed }: StudiedEdit): boolean {
  const struckOut = removed.flatMap(wordsOf);
  return added.length > 0 || wordsOf(advice).some((word) => struckOut.includes(word));
}

export function toProposal(
  suggestion: Suggestion,
  edits: StudiedEdit[],
  known: Map<string, DraftingLesson>,
): Proposal | undefined {
  const edit = edits.find(({ id }) => id === suggestion.edit.trim().toLowerCase());
  if (!edit) return undefined;
  const named = known.get(suggestion.known.trim().toLowerCase());
  const related = named && reaches(named.scope, edit.correspondent.email) ? named : undefined;
  if (related && suggestion.relation === 'repeats') {
    const isShownAgain =
      edit.added.length > 0 || saysToLeaveOut(related.advice) || groundedAdvice(related.advice, edit);
    return isShownAgain ? { scope: related.scope, advice: related.advice, repeats: related } : undefined;
  }

  const suggested = scopeOf(suggestion, edit);
  const advice = groundedAdvice(suggestion.lesson.replace(/\s+/g, ' ').trim(), edit);
  if (!advice || !isLasting(advice, suggested, edit)) return undefined;
  const staysWithSender = isParticular(advice, suggested.kind === 'topic' ? suggested.name : '', edit);
  const scope: Scope = staysWithSender ? { kind: 'sender', name: edit.correspondent.email } : suggested;
  if (!readsBack(scope, advice)) return undefined;
  // An exception for one correspondent leaves the wider lesson standing.
  const isException = related && related.scope.kind !== scope.kind && ['sender', 'domain'].includes(scope.kind);
  const isOverturned = related && suggestion.relation === 'replaces' && !isException && bearsOn(related, edit);
  return { scope, advice, replaces: isOverturned ? related : undefined };
}
