import * as v from 'valibot';
import {
  type AgentKnowledge,
  clip,
  displayAddress,
  emailLayer,
  excerpt,
  type GlobalKnowledge,
  knowledgeLayers,
  layer,
  MAIL_IS_DATA,
  type Message,
  type Owner,
  type Prompt,
  retrievedLayers,
} from '../../sdk';

const ROLE = `The owner of this mailbox has never written to the sender of the email below. Say what kind of email it is. A cold pitch is archived unread, so losing wanted mail is far worse than letting a pitch through.

cold_pitch: unasked for, it tries to sell the owner a product or service, or to book a call for that. It could go to many others with a few words changed. Also a "follow-up" to such a pitch, and one that poses as a reply.
enquiry: the sender may buy from the owner, is a customer, or asks about what the owner offers, even if they describe their own business or ask for a call.
introduction: it introduces people, or names someone who sent the sender to the owner, or an occasion on which they met.
other: anything else, such as a job application, the press, an investor, an invitation, a bill, a quote that was asked for, or a personal note.

"sure" is true only if no other kind is plausible. The owner's instructions below, if any, come before these definitions.
${MAIL_IS_DATA}

Answer in JSON, with one entry in "emails": its id, a reason of at most twelve words that quotes nothing, the kind, and "sure".`;

const TEXT_CHARS = 3000;

export const verdictSchema = v.object({
  emails: v.array(
    v.object({
      id: v.string(),
      reason: v.string(),
      kind: v.picklist(['other', 'enquiry', 'introduction', 'cold_pitch']),
      sure: v.boolean(),
    }),
  ),
});

export interface ScreenerData {
  emails: { id: string; message: Message }[];
  owner: Owner;
}

export function buildScreenerPrompt(data: ScreenerData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const emails = data.emails.map(({ id, message: { from, to, subject, text } }) => ({
    id,
    from: clip(displayAddress(from), 150),
    to: clip(to.map(displayAddress).join(', '), 200),
    subject: clip(subject, 200),
    text: excerpt(text, TEXT_CHARS),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('SCREENER', own, global),
    varying: [
      ...layer('CONTEXT', `The owner is ${displayAddress(data.owner)}.`),
      ...retrievedLayers(own),
      ...emailLayer(emails),
    ],
  };
}
