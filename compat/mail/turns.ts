import { automationOf } from '../../src/mail/automation';
import type { Message, Owner } from '../../src/mail/message';
import { speakerOf } from '../../src/mail/owner';

export { speakerOf };

/** The message that has the last word. A bounce or a help desk's receipt does not take it from a person who is waiting. */
export function lastWordIn(conversation: Message[], owner: Owner): Message | undefined {
  const newestFirst = conversation.filter((message) => speakerOf(message, owner)).reverse();
  const human = newestFirst.find((message) => [undefined, 'discussion-list'].includes(automationOf(message)));
  return human && speakerOf(human, owner) === 'other' ? human : newestFirst[0];
}
