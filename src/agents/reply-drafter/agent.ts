import {
  type AgentContext,
  attempt,
  defineAgent,
  type Effect,
  isRealMail,
  type Message,
  type MessageStub,
  type Result,
  readConversations,
  retry,
  siftOrRetry,
  soleMessageOf,
  type Thread,
  unwrap,
  without,
  zip,
} from '../../sdk';
import { observeDrafts } from './learning/edits';
import { reflection } from './learning/reflection';
import { replyDrafterSettings } from './settings';
import { type Assignment, askedBy, assign, DRAFTER, declineUnread, holdsDraft, tidyUp } from './triage';
import { replyWriter } from './writer';

/**
 * Each has an outline (40), the search for the owner's voice (5) and the draft (10). A first message is usually read
 * already, and is allowed one sample of voice (60). A conversation (120) is with someone known, so it is allowed three.
 */
const UNITS = { tidying: 160, firstMessage: 115, conversation: 355 };

interface Outlined {
  thread: Thread;
  outline: MessageStub[];
}

export function unitsToDraft(thread: Thread): number {
  if (!askedBy(thread)) return holdsDraft(thread) ? UNITS.tidying : 0;
  return soleMessageOf(thread) || !thread.newestMessageId ? UNITS.firstMessage : UNITS.conversation;
}

function read(threads: Outlined[], { mail }: AgentContext): Result<Message[]>[] {
  const realIds = (outline: MessageStub[]): string[] => outline.filter(isRealMail).map(({ id }) => id);
  const wanted = threads.map(({ thread, outline }) => ({ threadId: thread.id, messageIds: realIds(outline) }));
  return readConversations(wanted, mail);
}

/** Settles every thread that needs no new reply, reading no more of it than that takes. */
function triage(threads: Thread[], context: AgentContext): { effects: Effect[]; assignments: Assignment[] } {
  const concerned = threads.filter((thread) => askedBy(thread) || holdsDraft(thread)).map((thread) => ({ thread }));
  const outlines = context.mail.outlines(concerned.map(({ thread }) => thread.id));
  const unread = siftOrRetry(zip(concerned, outlines), ({ thread }, result) => {
    const outline = unwrap(result);
    if (!askedBy(thread)) return tidyUp(thread, outline, context);
    return declineUnread(thread, outline, context) ?? { thread, outline };
  });
  const assigned = siftOrRetry(zip(unread.rest, read(unread.rest, context)), ({ thread, outline }, conversation) =>
    assign(thread, outline, unwrap(conversation), context),
  );
  return { effects: [...unread.effects, ...assigned.effects], assignments: assigned.rest };
}

export function draftReplies(threads: Thread[], context: AgentContext): Effect[] {
  const observed = observeDrafts(threads, context);
  const asking = threads.filter(askedBy);
  const writer = asking.length > 0 ? attempt(() => replyWriter(context)) : undefined;
  if (writer?.ok === false) {
    // While the model or the knowledge is unavailable no mail is read, but old drafts are still tidied up.
    const tidied = triage(without(threads, asking), context).effects;
    return [...observed, ...asking.flatMap((thread) => retry(thread, writer.error)), ...tidied];
  }
  const { effects, assignments } = triage(threads, context);
  return [...observed, ...effects, ...(writer && assignments.length > 0 ? writer.value(assignments) : [])];
}

export const replyDrafter = defineAgent({
  id: DRAFTER,
  name: 'Reply drafter',
  settings: replyDrafterSettings,
  watches: ['reply_needed'],
  followsThreads: true,
  may: ['draft'],
  governs: ['draft'],
  unitsFor: unitsToDraft,
  onLabel: (threads, context) => draftReplies(threads, context),
  postLabel: (context) => draftReplies(context.unfinished(), context),
  schedule: reflection,
});
