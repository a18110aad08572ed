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
