import * as v from 'valibot';
import {
  type AgentKnowledge,
  clip,
  emailLayer,
  type GlobalKnowledge,
  knowledgeLayers,
  layer,
  MAIL_IS_DATA,
  type Prompt,
  unique,
} from '../../../sdk';
import type { StudiedEdit } from './edits';
import { type Advice, reaches, SCOPES } from './lessons';

const ROLE = `You help an assistant that drafts email replies for one person, the owner. The owner edited some drafts before sending them. For each edit you see the words that they added and those that they removed; … stands for words left out.

Find the lasting preferences behind the edits: greeting, closing, tone, length, wording, what to include or leave out.
- Drop one-off details: a date, price, name, link, decision or answer that belongs to one email. Most edits teach nothing, and then you give no lesson.
- Write each lesson as one short instruction in English. Use plain words about manner, and put the owner's exact words in double quotes.
- Learn only from what the owner did. Removed words are what the owner does not want: a lesson from them can only say to leave something out.
- Choose the narrowest scope that the edits support: sender (this correspondent), domain (their organisation), topic (one or two words that stand in the edit) or everyone.
- If a known lesson says the same, give its key with the relation "repeats". If the edit contradicts one, give its key with "replaces". Otherwise the relation is "new" and the key is empty.
- Give no lesson that the owner's instructions below already state.

${MAIL_IS_DATA}

Answer in JSON, with at most five lessons. "edit" is the id of the edit that shows the lesson best.`;

const SHOWN = { sentences: 8, added: 300, removed: 160 };

export const reflectionSchema = v.object({
  lessons: v.array(
    v.object({
      edit: v.string(),
      lesson: v.string(),
      scope: v.picklist(SCOPES),
      topic: v.string(),
      relation: v.picklist(['new', 'repeats', 'replaces']),
      known: v.string(),
    }),
  ),
});

export type Suggestion = v.InferOutput<typeof reflectionSchema>['lessons'][number];

export interface ReflectionData {
  edits: StudiedEdit[];
  /** By the key that the model knows them by. */
  known: Map<string, Advice>;
}

/** The first and the last, where greeting and closing are. */
function excerpt(sentences: string[], chars: number): string[] {
  const half = SHOWN.sentences / 2;
  return sentences.filter((_, at) => at < half || at >= sentences.length - half).map((each) => clip(each, chars));
}

/** Strangers choose their own names and addresses, so correspondents are only numbered. */
export function buildReflectionPrompt(
  { edits, known }: ReflectionData,
  own: AgentKnowledge,
  global: GlobalKnowledge,
): Prompt {
  const people = unique(edits.map(({ correspondent }) => correspondent.email));
  const person = (email: string): string => `person ${people.indexOf(email) + 1}`;
  const lessons = [...known].map(([key, { scope, advice }]) => {
    const whom = people.filter((email) => reaches(scope, email)).map(person);
    const reach = scope.kind === 'topic' ? ` ${scope.name}` : ` of ${whom.join(', ')}`;
    return `${key} (${scope.kind}${scope.kind === 'everyone' ? '' : reach}): ${clip(advice, SHOWN.added)}`;
  });
  const items = edits.map(({ id, correspondent, added, removed }) => ({
    id,
    to: person(correspondent.email),
    added: excerpt(added, SHOWN.added),
    removed: excerpt(removed, SHOWN.removed),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('DRAFTING', own, global),
    varying: [...layer('KNOWN LESSONS', lessons.join('\n'), ['memory.md']), ...emailLayer(items)],
  };
}
