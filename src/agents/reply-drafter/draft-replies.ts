import type { AgentContext } from '../../core/agent';
import { type Effect, retry } from '../../core/effects';
import { attempt, type Result, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import type { MessageStub } from '../../core/ports/mailbox';
import { isRealMail, soleMessageOf, type Thread } from '../../core/thread';
import type { Message } from '../../mail/message';
import { type Assignment, askedBy, assign, declineUnread, holdsDraft, tidyUp } from './triage';
import { replyWriter } from './writer';

const UNITS = { tidying: 70, firstMessage: 115, conversation: 300 };

interface Outlined {
  thread: Thread;
  outline: MessageStub[];
}

export function unitsToDraft(thread: Thread): number {
  if (!askedBy(thread)) return holdsDraft(thread) ? UNITS.tidying : 0;
  return soleMessageOf(thread) || !thread.newestMessageId ? UNITS.firstMessage : UNITS.conversation;
}

/** A lone message has usually just been read by the categorizer, and costs nothing more. */
function readConversations(threads: Outlined[], { mail }: AgentContext): Result<Message[]>[] {
  const realIds = ({ outline }: Outlined): string[] => outline.filter(isRealMail).map(({ id }) => id);
  const isLone = (outlined: Outlined): boolean => realIds(outlined).length === 1;
  const lone = mail.messages(threads.filter(isLone).flatMap(realIds)).map((result) => attempt(() => [unwrap(result)]));
  const longer = mail.conversations(threads.filter((each) => !isLone(each)).map(({ thread }) => thread.id));
  return threads.flatMap((each) => (isLone(each) ? lone : longer).splice(0, 1));
}

export function draftReplies(threads: Thread[], context: AgentContext): Effect[] {
  const effects: Effect[] = [];
  /** Keeps what goes on to the next step, and collects the effects of what ends here. */
  const step = <Next>(thread: Thread, decide: () => Next | Effect[]): Next[] => {
    const decision = attempt(decide);
    if (decision.ok && !Array.isArray(decision.value)) return [decision.value];
    effects.push(...(decision.ok ? (decision.value as Effect[]) : retry(thread, decision.error)));
    return [];
  };

  // While the model or the knowledge is unavailable no mail is read, but old drafts are still tidied up.
  const writer = threads.some(askedBy) ? attempt(() => replyWriter(context)) : undefined;
  const concerned = threads.flatMap((thread) =>
    step(thread, () => {
      if (askedBy(thread) && writer?.ok === false) return retry(thread, writer.error);
      return askedBy(thread) || holdsDraft(thread) ? thread : [];
    }),
  );

  const outlined = zip(concerned, context.mail.outlines(concerned.map(({ id }) => id))).flatMap(([thread, result]) =>
    step<Outlined>(thread, () => {
      const outline = unwrap(result);
      if (!askedBy(thread)) return tidyUp(thread, outline, context);
      return declineUnread(thread, outline, context) ?? { thread, outline };
    }),
  );

  const assignments = zip(outlined, readConversations(outlined, context)).flatMap(([{ thread, outline }, read]) =>
    step<Assignment>(thread, () => assign(thread, outline, unwrap(read), context)),
  );
  return [...effects, ...(writer?.ok && assignments.length > 0 ? writer.value(assignments) : [])];
}
