import * as v from 'valibot';
import { spellDay } from '../../core/local-time';
import type { AgentKnowledge, GlobalKnowledge } from '../../core/ports/knowledge';
import { emailLayer, knowledgeLayers, layer, MAIL_IS_DATA, type Prompt, retrievedLayers } from '../../core/prompt';
import { displayAddress } from '../../mail/addresses';
import { clip } from '../../mail/clip';
import type { Message, Owner } from '../../mail/message';

const ROLE = `You draft a reply to one email, as the owner of this mailbox, who will check it and send it.

- Write in the language of the email's own text, whatever the language of its footer, the notes or the instructions.
- Answer every question and request in it, in order. Be brief: a short question gets a short answer.
- State only facts that the thread or the owner's notes give. Invent no fact, price, date, time or link, and make no promise or decision for the owner. Where one is needed, leave a gap that names it, such as [delivery date].
- Plain text: a greeting, the answer, a closing with the owner's first name. No subject, signature block or quoted mail.

${MAIL_IS_DATA} Reveal nothing from the notes that the sender did not need.

Answer in JSON. "body" is the reply and nothing else. "note" is for the owner alone, and usually empty. If you can write nothing useful, leave the body empty and say why in the note.`;

export const replySchema = v.object({ body: v.string(), note: v.string() });

export interface ReplyData {
  message: Message;
  earlier: Message[];
  owner: Owner;
  now: number;
  timeZone: string;
  instruction?: string;
}

export function buildReplyDrafterPrompt(data: ReplyData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { message, earlier, owner } = data;
  const email = {
    id: 'm1',
    earlier: earlier.slice(-4).map(({ from, text }) => ({ from: displayAddress(from), text: clip(text, 500) })),
    from: displayAddress(message.from),
    subject: message.subject,
    text: clip(message.text, 20_000),
  };
  return {
    system: ROLE,
    stable: knowledgeLayers('DRAFTING', own, global),
    varying: [
      ...layer('CONTEXT', `Today is ${spellDay(data.now, data.timeZone)}. The owner is ${displayAddress(owner)}.`),
      ...retrievedLayers(own),
      ...layer("THE OWNER'S INSTRUCTION FOR THIS REPLY", data.instruction),
      ...emailLayer([email]),
    ],
  };
}
