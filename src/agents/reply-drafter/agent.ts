import { type AgentContext, attempt, batchOf, defineAgent, type Effect, lazy, type Thread, unwrap } from '../../sdk';
import { actions, cards } from './cards';
import { observeDrafts } from './learning/edits';
import { reflection } from './learning/reflection';
import { presets } from './presets';
import { DRAFTER, REPLY_NEEDED, replyDrafterSettings } from './settings';
import { askedBy, holdsDraft, triage } from './triage';
import { draftSample, replyWriter } from './writer';

/** Notes what became of earlier drafts, decides which threads need a new one (triage.ts), and writes it (writer.ts). */
function draftReplies(threads: Thread[], context: AgentContext): Effect[] {
  const observed = observeDrafts(threads, context);
  const writer = lazy(() => attempt(() => replyWriter(context)));
  const concerned = batchOf(threads).step((thread) => {
    if (!askedBy(thread)) return holdsDraft(thread) ? thread : [];
    // While the model or the knowledge is unavailable, this makes the thread wait before any of it is read.
    unwrap(writer());
    return thread;
  });
  const assignments = triage(concerned, context);
  const effects = assignments.items.length > 0 ? unwrap(writer())(assignments) : assignments.effects;
  return [...observed, ...effects];
}

export const replyDrafter = defineAgent({
  id: DRAFTER,
  name: 'Reply drafter',
  // Straight after sorting, because a reply is the most urgent work.
  order: 20,
  settings: replyDrafterSettings,
  watches: [REPLY_NEEDED],
  followsThreads: true,
  may: ['draft'],
  governs: ['draft'],
  onLabel: draftReplies,
  postLabel: (context) => draftReplies(context.unfinished(), context),
  schedule: reflection,
  cards,
  actions,
  selfTest: { name: 'Drafting', run: draftSample },
  presets,
  starterFiles: {
    'agent.md': 'Say how to answer, for instance: "Decline podcast invitations. Never quote a price."',
    'soul.md': 'Describe your voice, for instance: "Short and warm. First names. No exclamation marks."',
    'memory.md': '',
  },
});
