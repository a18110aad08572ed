import type { AgentContext } from '../core/agent';
import { type Batch, readConversations } from '../core/batches';
import { lookUpSenders } from '../core/correspondents';
import { type Effect, skip, withdrawDraftBy } from '../core/effects';
import { existing, type Result, success } from '../core/errors';
import { last, zip } from '../core/lists';
import type { MessageStub } from '../core/ports/mailbox';
import type { Settings } from '../core/settings/setting';
import {
  arrivals,
  draftHolder,
  holdsDraftBy,
  inOrderOfArrival,
  isRealMail,
  labelledBy,
  soleMessageOf,
  type Thread,
} from '../core/thread';
import { DAY } from '../core/time';
import { findAsks } from '../mail/asks';
import { documentsOf } from '../mail/attachments';
import { dependsOnHistory, takesNoReplies } from '../mail/automation';
import type { Message, Owner } from '../mail/message';
import { speakerOf } from '../mail/owner';
import { allTookPart, emailsOf, visibleTo } from '../mail/parties';
import { type Envelope, replyEnvelope } from '../mail/recipients';
import { isAnswered, messageToAnswer } from '../mail/requests';

/** An agent that drafts replies. Its instructions, knowledge and model come from its context. */
export interface Drafter {
  agent: string;
  /** The label whose appearance asks for a draft. */
  label?: string;
  /**
   * Set for the agent that answers whatever needs a reply: it writes an outline when there is no model, and its card
   * offers a draft on every thread. Any other agent drafts only where its instructions call for a reply.
   */
  isGeneral?: boolean;
  /** Older mail gets a draft only if the owner asks. A week by default. */
  maxAgeDays?(settings: Settings): number;
  /** The lines of its memory that apply to this reply. By default, the latest. */
  lessons?(message: Message, audience: Audience, context: AgentContext): string[];
}

const MAX_AGE_DAYS = 7;

// Who reads the reply

/** Who will read a reply. A draft may draw only on mail that all of them have seen. */
export interface Audience {
  /** Where the reply goes, which under a Reply-To is not who the mail says it is from. */
  correspondent: string;
  readers: string[];
}

function audienceOf({ to, cc }: Envelope): Audience {
  return { correspondent: to[0]?.email ?? '', readers: emailsOf([...to, ...cc]) };
}

/** Whether mail from another thread passed between the owner and the correspondent, in sight of every reader. */
export function isExchangedWith(audience: Audience, message: Message, owner: Owner): boolean {
  const { correspondent, readers } = audience;
  const speaker = speakerOf(message, owner);
  if (!speaker || !isRealMail(message) || !allTookPart(readers, message)) return false;
  if (speaker === 'owner') return emailsOf(message.to).includes(correspondent);
  // A form or a help desk writes for many people from one address, and names each in Reply-To.
  return emailsOf([message.from, ...message.replyTo]).every((email) => email === correspondent);
}

// Who asked for a draft

/** Editing, sending or discarding the draft cancels what was asked before. */
function requestsIn({ changes }: Thread): string[] {
  const since = changes.slice(changes.map(({ kind }) => kind).lastIndexOf('draft-changed') + 1);
  return since.flatMap((change) => (change.kind === 'requested' ? [change.instruction] : []));
}

function isRequested(thread: Thread): boolean {
  return requestsIn(thread).length > 0;
}

/** What the owner typed beside the sidebar's button, oldest first. */
export function instructionsFor(thread: Thread): string[] {
  return requestsIn(thread).flatMap((instruction) => instruction.trim() || []);
}

/** Only the label appearing, or the button, asks for a draft. So one that the owner discarded stays gone. */
export function askedBy(thread: Thread, { label = '' }: Drafter): 'owner' | 'agent' | undefined {
  return isRequested(thread) ? 'owner' : labelledBy(thread, label);
}

// The draft that is already there

/** A draft that the owner refined is theirs as much as one that they edited, until they press the button again. */
function holderOf(thread: Thread, outline: MessageStub[], { memory }: AgentContext): ReturnType<typeof draftHolder> {
  const holder = draftHolder(outline, thread.draft);
  // Drafts stored before there was a flag show it only in their details.
  const isRefined = thread.draft?.refined || memory.draft<{ turns?: string[] }>(thread.id)?.details?.turns?.length;
  return holder === 'mailroom' && isRefined && !isRequested(thread) ? 'owner' : holder;
}

function hasJustAnswered(thread: Thread, newest: MessageStub | undefined, { mail }: AgentContext): boolean {
  if (!newest || !arrivals(thread, 'SENT').includes(newest.id)) return false;
  return existing(mail.conversations([thread.id])).some((messages) =>
    isAnswered(inOrderOfArrival(messages, thread), mail.owner()),
  );
}

/** Withdraws our draft once it has no purpose. */
function tidyUp(thread: Thread, outline: MessageStub[], drafter: Drafter, context: AgentContext): Effect[] {
  const { agent, label = '' } = drafter;
  const holder = holderOf(thread, outline, context);
  if (holder === 'nobody') return withdrawDraftBy(agent, thread, 'It was sent or discarded.');
  // Withdrawing spares a draft that was edited, but would delete one that was only refined.
  if (holder !== draftHolder(outline, thread.draft)) return [];

  const newest = last(inOrderOfArrival(outline, thread));
  if (hasJustAnswered(thread, newest, context)) return withdrawDraftBy(agent, thread, 'You have answered.');

  if (holder === 'owner' || thread.labels.includes(label)) return [];
  const lostLabel = thread.changes.some((change) => change.kind === 'unlabelled' && change.label === label);
  const isOutdated = newest !== undefined && newest.id !== thread.draft?.answers;
  return lostLabel || isOutdated ? withdrawDraftBy(agent, thread, 'The thread no longer needs this reply.') : [];
}

// Whether to write a new one

/** A reply that is to be written. */
export interface Assignment {
  drafter: Drafter;
  thread: Thread;
  message: Message;
  /** What the audience has seen of the conversation before that message, oldest first. */
  earlier: Message[];
  /** The same of what came after it, such as a bystander's remark. */
  later: Message[];
  audience: Audience;
  envelope: Envelope;
  /** Our untouched draft for this same message is there. */
  hasDraft: boolean;
}

/** Withdraws any draft of ours, and tells the owner why there is no new one. */
export function decline({ agent }: Drafter, thread: Thread, why: string, whyWithdrawn = why): Effect[] {
  return [...withdrawDraftBy(agent, thread, whyWithdrawn), ...skip(thread, why)];
}

/** Why no draft is made, where that can be told without reading any mail. */
function declineBeforeReading(
  thread: Thread,
  outline: MessageStub[],
  drafter: Drafter,
  context: AgentContext,
): Effect[] | undefined {
  const newest = last(inOrderOfArrival(outline, thread));
  if (!newest) return [];
  if (holderOf(thread, outline, context) === 'owner')
    return skip(thread, 'You have a draft of your own in this thread.');
  const days = drafter.maxAgeDays?.(context.settings) ?? MAX_AGE_DAYS;
  if (askedBy(thread, drafter) === 'owner' || context.memory.ageWhenSeen(newest) <= days * DAY) return undefined;
  return decline(drafter, thread, `The mail is more than ${days} days old.`, 'A newer message has come.');
}

/** Adds what the owner has shown about the sender, which counts for more than the message's headers do. */
function withOwnersWishes(
  message: Message,
  thread: Thread,
  { agent, label = '' }: Drafter,
  { mail }: AgentContext,
): Message {
  // After a button press the card can say that this sender takes no replies. After a label added by hand there is
  // nowhere to say so, and the draft is written anyway.
  const senderTakesNoReplies = [message.from, ...message.replyTo].every(({ email }) => takesNoReplies(email));
  const buttonForcesReply = isRequested(thread) && (!senderTakesNoReplies || holdsDraftBy(agent, thread));
  if (buttonForcesReply || labelledBy(thread, label) === 'owner') return { ...message, isReplyWanted: true };
  return dependsOnHistory(message) ? lookUpSenders([message], mail)(message) : message;
}

function assign(
  thread: Thread,
  outline: MessageStub[],
  messages: Message[],
  drafter: Drafter,
  context: AgentContext,
): Assignment | Effect[] {
  const { agent, isGeneral } = drafter;
  const owner = context.mail.owner();
  const conversation = inOrderOfArrival(messages, thread);
  if (isAnswered(conversation, owner)) return decline(drafter, thread, 'You wrote last.', 'You have answered.');
  const chosen = messageToAnswer(conversation, owner, thread.draft?.answers) ?? last(conversation);
  if (!chosen) return [];

  const hasOurDraft = draftHolder(outline, thread.draft) === 'mailroom';
  // An agent with instructions for this kind of mail replaces a draft that was written without them.
  const knowsBetter = hasOurDraft && !isGeneral && thread.draft?.agent !== agent;
  const wantsAnother = isRequested(thread) || knowsBetter || (askedBy(thread, drafter) === 'owner' && !hasOurDraft);
  const wasDrafted = thread.draft?.answers === chosen.id;
  if (wasDrafted && !wantsAnother) return [];

  const message = withOwnersWishes(chosen, thread, drafter, context);
  const envelope = replyEnvelope(message, owner);
  if ('refusal' in envelope) return decline(drafter, thread, envelope.refusal);

  const audience = audienceOf(envelope);
  const at = conversation.indexOf(chosen);
  const earlier = visibleTo(audience.readers, conversation.slice(0, at), message);
  const later = conversation
    .slice(at + 1)
    .filter((each) => speakerOf(each, owner) && allTookPart(audience.readers, each));
  return { drafter, thread, message, earlier, later, audience, envelope, hasDraft: wasDrafted && hasOurDraft };
}

const EARLIER_WITH_FILES = 2;

/** Reads the files of the message to answer, and of the latest earlier ones that have any. */
function readFiles(assignments: Assignment[], { mail }: AgentContext): Result<Assignment>[] {
  const wanted = assignments.flatMap(({ message, earlier }) => [
    message,
    ...earlier.filter((each) => documentsOf(each).length > 0).slice(-EARLIER_WITH_FILES),
  ]);
  const read = new Map(zip(wanted, mail.withAttachments(wanted)));
  const withFiles = (message: Message): Message => read.get(message) ?? message;
  return assignments.map((each) =>
    success({ ...each, message: withFiles(each.message), earlier: each.earlier.map(withFiles) }),
  );
}

function unlessUnreadable(assignment: Assignment): Assignment | Effect[] {
  const { drafter, thread, message } = assignment;
  const { unread, isReplyWanted, subject, text } = message;
  if (!unread || isReplyWanted || findAsks(subject).length + findAsks(text).length > 0) return assignment;
  return decline(drafter, thread, unread);
}

function read(threads: { thread: Thread; outline: MessageStub[] }[], { mail }: AgentContext): Result<Message[]>[] {
  const realIds = (outline: MessageStub[]): string[] => outline.filter(isRealMail).map(({ id }) => id);
  const wanted = threads.map(({ thread, outline }) => ({ threadId: thread.id, messageIds: realIds(outline) }));
  return readConversations(wanted, mail);
}

/** New mail that is to be answered is read first, which gives its thread's outline for next to nothing. */
function readOutlines(threads: Thread[], drafter: Drafter, { mail }: AgentContext): Result<MessageStub[]>[] {
  const asked = threads.filter((thread) => askedBy(thread, drafter) && thread.newestMessageId);
  const toRead = asked.map((thread) => ({ threadId: thread.id, messageIds: soleMessageOf(thread) }));
  const read = zip(asked, readConversations(toRead, mail));
  const failed = new Map(read.filter(([, conversation]) => !conversation.ok));
  const outlines = mail.outlines(threads.filter((thread) => !failed.has(thread)).map(({ id }) => id));
  return threads.flatMap((thread) => failed.get(thread) ?? outlines.splice(0, 1));
}

/** Ends every thread that needs no new reply, reading no more of it than that takes. */
export function triage(batch: Batch<Thread>, drafter: Drafter, context: AgentContext): Batch<Assignment> {
  return batch
    .stepWith(
      (threads) => readOutlines(threads, drafter, context),
      (thread, outline) => {
        if (!askedBy(thread, drafter)) return tidyUp(thread, outline, drafter, context);
        return declineBeforeReading(thread, outline, drafter, context) ?? { thread, outline };
      },
    )
    .stepWith(
      (threads) => read(threads, context),
      ({ thread, outline }, conversation) => assign(thread, outline, conversation, drafter, context),
    )
    .stepWith(
      (assignments) => readFiles(assignments, context),
      (_, assignment) => unlessUnreadable(assignment),
    );
}
