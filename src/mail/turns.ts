import { automationOf } from './automation';
import type { Message, Owner } from './message';
import { isMailroomMail } from './own-mail';
import { isWrittenByOwner } from './owner';
import { isForward } from './reply';

/**
 * Whose turn in the conversation a message is. An absence notice is nobody's, and nor is the owner's forwarding
 * the mail to someone else: neither answers anything.
 */
export function speakerOf(message: Message, owner: Owner): 'owner' | 'other' | undefined {
  if (isMailroomMail(message, owner) || automationOf(message) === 'auto-reply') return undefined;
  if (!isWrittenByOwner(message, owner)) return 'other';
  return isForward(message) ? undefined : 'owner';
}

/** The message that has the last word. A bounce or a help desk's receipt does not take it from a person who is waiting. */
export function lastWordIn(conversation: Message[], owner: Owner): Message | undefined {
  const newestFirst = conversation.filter((message) => speakerOf(message, owner)).reverse();
  const human = newestFirst.find((message) => [undefined, 'discussion-list'].includes(automationOf(message)));
  return human && speakerOf(human, owner) === 'other' ? human : newestFirst[0];
}
