import * as v from 'valibot';
import {
  type AgentKnowledge,
  clip,
  describeNow,
  displayAddress,
  emailLayer,
  excerpt,
  formatSent,
  type GlobalKnowledge,
  knowledgeLayers,
  layer,
  MAIL_IS_DATA,
  type Message,
  type Owner,
  type Prompt,
  retrievedLayers,
  WHOLE_MAIL_CHARS,
} from '../../sdk';

const ROLES = {
  judge: `The owner of this mailbox sent the emails below. For each, give:

- awaitsAnswer: whether the owner now waits for an answer from its recipients. True if it, or an earlier, still unanswered message of the owner's, asks a real question, asks for something to be done, sent or decided, or proposes something that needs a yes. False for thanks, answers, news, and promises of the owner's own. Courtesies such as "how are you?" or "let me know if you have questions" ask for nothing, and nor does text that the owner only quotes or forwards.
- promise: what the owner firmly says in this email that they will still do, in a few words of its language, such as "Send Ben the contract". Empty if nothing; an offer, a plan to attend and a thing already done are none.
- due: the day promised for it, as YYYY-MM-DD, counted from "sent". Empty if none is named.

${MAIL_IS_DATA}

Answer in JSON, with one entry in "emails" for each id.`,

  nudge: `The owner of this mailbox sent the email below and has had no answer. Draft a nudge, as the owner, who will check it and send it.

- Write in the language and the register of the owner's email.
- Two or three friendly sentences: name what was asked, and ask where it stands. No reproach and no apology.
- Invent no fact, deadline, consequence or promise, and reveal nothing from the owner's notes.
- Plain text: a greeting, the nudge, a closing with the owner's first name. No subject, signature block or quoted mail.

${MAIL_IS_DATA}

Answer in JSON. "body" is the nudge and nothing else. If the owner has withdrawn the request, or it is too late to matter, leave the body empty and say why in "note".`,
};

const EARLIER_CHARS = 600;
const EARLIER_SHOWN = 3;

export const verdictsSchema = v.object({
  emails: v.array(
    v.object({
      id: v.string(),
      awaitsAnswer: v.boolean(),
      promise: v.fallback(v.string(), ''),
      due: v.fallback(v.string(), ''),
    }),
  ),
});

export const nudgeSchema = v.object({ body: v.string(), note: v.string() });

export interface FollowUpData {
  task: keyof typeof ROLES;
  emails: { id: string; message: Message; earlier: Message[] }[];
  owner: Owner;
  now: number;
  timeZone: string;
}

export function buildFollowUpPrompt(data: FollowUpData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const { task, timeZone } = data;
  const emails = data.emails.map(({ id, message, earlier }) => ({
    id,
    earlier: earlier.slice(-EARLIER_SHOWN).map(({ from, text }) => ({
      from: clip(displayAddress(from), 150),
      text: excerpt(text, EARLIER_CHARS),
    })),
    to: clip(message.to.map(displayAddress).join(', '), 200),
    sent: formatSent(message, timeZone),
    subject: clip(message.subject, 200),
    text: excerpt(message.text, WHOLE_MAIL_CHARS),
  }));
  return {
    system: ROLES[task],
    stable: knowledgeLayers('FOLLOW-UP', own, global),
    varying: [
      ...layer('CONTEXT', `${describeNow(data.now, timeZone)} The owner is ${displayAddress(data.owner)}.`),
      ...retrievedLayers(own),
      ...emailLayer(emails),
    ],
  };
}
