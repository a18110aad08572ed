import {
  type AgentContext,
  allTookPart,
  arrivals,
  type Batch,
  DAY,
  dependsOnHistory,
  draftHolder,
  type Effect,
  type Envelope,
  emailsOf,
  existing,
  findAsks,
  holdsDraftBy,
  inOrderOfArrival,
  isAnswered,
  isRealMail,
  labelledBy,
  last,
  lookUpSenders,
  type Message,
  type MessageStub,
  messageToAnswer,
  type Owner,
  type Result,
  readConversations,
  replyEnvelope,
  skip,
  speakerOf,
  type Thread,
  takesNoReplies,
  visibleTo,
  withdrawDraftBy,
} from '../../sdk';
import { DRAFTER, REPLY_NEEDED, replyDrafterSettings } from './settings';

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
export function askedBy(thread: Thread): 'owner' | 'agent' | undefined {
  return isRequested(thread) ? 'owner' : labelledBy(thread, REPLY_NEEDED);
}

// The draft that is already there

export const holdsDraft = (thread: Thread): boolean => holdsDraftBy(DRAFTER, thread);

export const withdraw = (thread: Thread, reason: string): Effect[] => withdrawDraftBy(DRAFTER, thread, reason);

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
function tidyUp(thread: Thread, outline: MessageStub[], context: AgentContext): Effect[] {
  const holder = holderOf(thread, outline, context);
  if (holder === 'nobody') return withdraw(thread, 'It was sent or discarded.');
  // Withdrawing spares a draft that was edited, but would delete one that was only refined.
  if (holder !== draftHolder(outline, thread.draft)) return [];

  const newest = last(inOrderOfArrival(outline, thread));
  if (hasJustAnswered(thread, newest, context)) return withdraw(thread, 'You have answered.');

  if (holder === 'owner' || thread.labels.includes(REPLY_NEEDED)) return [];
  const lostLabel = thread.changes.some((change) => change.kind === 'unlabelled' && change.label === REPLY_NEEDED);
  const isOutdated = newest !== undefined && newest.id !== thread.draft?.answers;
  return lostLabel || isOutdated ? withdraw(thread, 'The thread no longer needs this reply.') : [];
}

// Whether to write a new one

/** A reply that is to be written. */
export interface Assignment {
  thread: Thread;
  message: Message;
  /** What the audience has seen of the conversation before that message, oldest first. */
  earlier: Message[];
  audience: Audience;
  /** Our untouched draft for this same message is there. */
  hasDraft: boolean;
}

/** Why no draft is made, where that can be told without reading any mail. */
function declineBeforeReading(thread: Thread, outline: MessageStub[], context: AgentContext): Effect[] | undefined {
  const newest = last(inOrderOfArrival(outline, thread));
  if (!newest) return [];
  if (holderOf(thread, outline, context) === 'owner')
    return skip(thread, 'You have a draft of your own in this thread.');
  const days = context.settings.get(replyDrafterSettings.maxAgeDays);
  if (askedBy(thread) === 'owner' || context.memory.ageWhenSeen(newest) <= days * DAY) return undefined;
  return [...withdraw(thread, 'A newer message has come.'), ...skip(thread, `The mail is more than ${days} days old.`)];
}

/** Adds what the owner has shown about the sender, which counts for more than the message's headers do. */
function withOwnersWishes(message: Message, thread: Thread, { mail }: AgentContext): Message {
  // After a button press the card can say that this sender takes no replies. After a label added by hand there is
  // nowhere to say so, and the draft is written anyway.
  const senderTakesNoReplies = [message.from, ...message.replyTo].every(({ email }) => takesNoReplies(email));
  const buttonForcesReply = isRequested(thread) && (!senderTakesNoReplies || holdsDraft(thread));
  if (buttonForcesReply || labelledBy(thread, REPLY_NEEDED) === 'owner') return { ...message, isReplyWanted: true };
  return dependsOnHistory(message) ? lookUpSenders([message], mail)(message) : message;
}

function assign(
  thread: Thread,
  outline: MessageStub[],
  messages: Message[],
  context: AgentContext,
): Assignment | Effect[] {
  const owner = context.mail.owner();
  const conversation = inOrderOfArrival(messages, thread);
  if (isAnswered(conversation, owner))
    return [...withdraw(thread, 'You have answered.'), ...skip(thread, 'You wrote last.')];
  const chosen = messageToAnswer(conversation, owner, thread.draft?.answers) ?? last(conversation);
  if (!chosen) return [];

  const hasOurDraft = draftHolder(outline, thread.draft) === 'mailroom';
  const wantsAnother = isRequested(thread) || (askedBy(thread) === 'owner' && !hasOurDraft);
  const wasDrafted = thread.draft?.answers === chosen.id;
  if (wasDrafted && !wantsAnother) return [];

  const decline = (why: string): Effect[] => [...withdraw(thread, why), ...skip(thread, why)];
  const message = withOwnersWishes(chosen, thread, context);
  const envelope = replyEnvelope(message, owner);
  if ('refusal' in envelope) return decline(envelope.refusal);
  if (message.unread && !message.isReplyWanted && findAsks(message.subject).length === 0)
    return decline(message.unread);

  const audience = audienceOf(envelope);
  const earlier = visibleTo(audience.readers, conversation.slice(0, conversation.indexOf(chosen)), message);
  return { thread, message, earlier, audience, hasDraft: wasDrafted && hasOurDraft };
}

function read(threads: { thread: Thread; outline: MessageStub[] }[], { mail }: AgentContext): Result<Message[]>[] {
  const realIds = (outline: MessageStub[]): string[] => outline.filter(isRealMail).map(({ id }) => id);
  const wanted = threads.map(({ thread, outline }) => ({ threadId: thread.id, messageIds: realIds(outline) }));
  return readConversations(wanted, mail);
}

/** Ends every thread that needs no new reply, reading no more of it than that takes. */
export function triage(batch: Batch<Thread>, context: AgentContext): Batch<Assignment> {
  return batch
    .stepWith(
      (threads) => context.mail.outlines(threads.map(({ id }) => id)),
      (thread, outline) => {
        if (!askedBy(thread)) return tidyUp(thread, outline, context);
        return declineBeforeReading(thread, outline, context) ?? { thread, outline };
      },
    )
    .stepWith(
      (threads) => read(threads, context),
      ({ thread, outline }, conversation) => assign(thread, outline, conversation, context),
    );
}
