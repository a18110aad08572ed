import type { AgentContext } from '../../core/agent';
import { type Effect, skip } from '../../core/effects';
import { existing } from '../../core/errors';
import { last } from '../../core/lists';
import { DAY } from '../../core/local-time';
import { holdsDraftBy, withdrawDraftBy } from '../../core/own-draft';
import type { MessageStub } from '../../core/ports/mailbox';
import { arrivals, draftHolder, inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import type { Message } from '../../mail/message';
import { replyEnvelope } from '../../mail/recipients';
import { lastWordIn, speakerOf } from '../../mail/turns';
import { type Audience, audienceOf, seenBy } from './audience';
import { replyDrafterSettings } from './settings';

export const DRAFTER = 'reply-drafter';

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

function isRequested({ changes }: Thread): boolean {
  return changes.some(({ kind }) => kind === 'requested');
}

/** What the owner typed beside the sidebar's button, oldest first. */
export function instructionsFor({ changes }: Thread): string[] {
  return changes.flatMap((change) => (change.kind === 'requested' && change.instruction.trim()) || []);
}

/** Only the label appearing, or the button, asks for a draft. So one that the owner discarded stays gone. */
export function askedBy(thread: Thread): 'owner' | 'agent' | undefined {
  return isRequested(thread) ? 'owner' : labelledBy(thread, 'reply_needed');
}

export const holdsDraft = (thread: Thread): boolean => holdsDraftBy(DRAFTER, thread);

export const withdraw = (thread: Thread, reason: string): Effect[] => withdrawDraftBy(DRAFTER, thread, reason);

/** Follows a draft that is already there, and withdraws it once it has no purpose. */
export function tidyUp(thread: Thread, outline: MessageStub[], { mail }: AgentContext): Effect[] {
  const holder = draftHolder(outline, thread.draft);
  if (holder === 'nobody') return withdraw(thread, 'It was sent or discarded.');

  const newest = last(inOrderOfArrival(outline, thread));
  const sent = existing(mail.messages(arrivals(thread, 'SENT').filter((id) => id === newest?.id)));
  if (sent.some((message) => speakerOf(message, mail.owner()) === 'owner'))
    return withdraw(thread, 'You have answered.');

  if (holder === 'owner' || thread.labels.includes('reply_needed')) return [];
  const lostLabel = thread.changes.some((change) => change.kind === 'unlabelled' && change.label === 'reply_needed');
  const isOutdated = newest !== undefined && newest.id !== thread.draft?.answers;
  return lostLabel || isOutdated ? withdraw(thread, 'The thread no longer needs this reply.') : [];
}

/** Why no draft is made, where that can be told without reading any mail. */
export function declineUnread(
  thread: Thread,
  outline: MessageStub[],
  { settings, now }: AgentContext,
): Effect[] | undefined {
  const newest = last(inOrderOfArrival(outline, thread));
  if (!newest) return [];
  if (draftHolder(outline, thread.draft) === 'owner')
    return skip(thread, 'You have a draft of your own in this thread.');
  const days = settings.get(replyDrafterSettings.maxAgeDays);
  if (askedBy(thread) === 'owner' || now - newest.date <= days * DAY) return undefined;
  return [...withdraw(thread, 'A newer message has come.'), ...skip(thread, `The mail is more than ${days} days old.`)];
}

export function assign(
  thread: Thread,
  outline: MessageStub[],
  read: Message[],
  { mail }: AgentContext,
): Assignment | Effect[] {
  const owner = mail.owner();
  const conversation = inOrderOfArrival(read, thread);
  const message = lastWordIn(conversation, owner) ?? last(conversation);
  if (!message) return [];
  if (speakerOf(message, owner) === 'owner')
    return [...withdraw(thread, 'You have answered.'), ...skip(thread, 'You wrote last.')];

  const envelope = replyEnvelope(message, owner);
  if ('refusal' in envelope) return [...withdraw(thread, envelope.refusal), ...skip(thread, envelope.refusal)];

  const isThere = draftHolder(outline, thread.draft) === 'mailroom';
  const wantsAnother = isRequested(thread) || (askedBy(thread) === 'owner' && !isThere);
  const wasDrafted = thread.draft?.answers === message.id;
  if (wasDrafted && !wantsAnother) return [];
  const audience = audienceOf(envelope);
  const earlier = seenBy(audience, conversation.slice(0, conversation.indexOf(message)), message);
  return { thread, message, earlier, audience, hasDraft: wasDrafted && isThere };
}
