import { automationOf } from './automation';
import type { Message, Owner } from './message';
import { isMailroomMail } from './own-mail';
import { isWrittenByOwner } from './owner';
import { isForward } from './reply';

/**
 * Whose turn in the conversation a message is. An absence notice, news of a delay and someone else's thumbs-up are
 * nobody's, and nor is the owner's forwarding the mail to someone else: none of them answers anything.
 */
export function speakerOf(message: Message, owner: Owner): 'owner' | 'other' | undefined {
  const automation = automationOf(message);
  if (isMailroomMail(message, owner) || automation === 'auto-reply' || automation === 'delivery-notice')
    return undefined;
  if (!isWrittenByOwner(message, owner)) return automation === 'reaction' ? undefined : 'other';
  return isForward(message) ? undefined : 'owner';
}
