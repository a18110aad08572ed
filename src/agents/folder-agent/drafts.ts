import type { AgentContext } from '../../core/agent';
import { type Effect, retry } from '../../core/effects';
import { attempt, existing, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import { holdsDraftBy, withdrawDraftBy } from '../../core/own-draft';
import type { AgentProfile } from '../../core/ports/knowledge';
import type { MailReader, MessageStub } from '../../core/ports/mailbox';
import { arrivals, draftHolder, isOwnersLabelling, type Thread } from '../../core/thread';
import { isOwnAddress } from '../../mail/owner';
import { emailsOf } from '../../mail/parties';
import { speakerOf } from '../../mail/turns';

/** A word aside to a colleague is no answer: the owner must have written to whom the draft is for. */
function hasAnswered(thread: Thread, mail: MailReader): boolean {
  const sent = arrivals(thread, 'SENT');
  if (sent.length === 0 || !thread.draft) return false;
  const owner = mail.owner();
  const [original] = existing(mail.headers([thread.draft.answers]));
  const askers =
    original && emailsOf([original.from, ...original.replyTo]).filter((each) => !isOwnAddress(each, owner));
  return existing(mail.messages(sent)).some(
    (message) =>
      speakerOf(message, owner) === 'owner' &&
      (!askers || emailsOf([...message.to, ...message.cc]).some((email) => askers.includes(email))),
  );
}

function whyItIsSpent(thread: Thread, outline: MessageStub[], label: string, mail: MailReader): string | undefined {
  if (draftHolder(outline, thread.draft) === 'nobody') return 'It was sent or discarded.';
  if (thread.draft?.refined) return undefined;
  if (hasAnswered(thread, mail)) return 'You have answered.';
  const wasTakenOff = thread.changes.some((change) => isOwnersLabelling(change) && change.label === label);
  return wasTakenOff && !thread.labels.includes(label) ? 'You took the label off.' : undefined;
}

/** Withdraws the agent's untouched drafts that have lost their purpose. This needs no model. */
export function withdrawSpentDrafts(
  { id, label = '' }: AgentProfile,
  woken: Thread[],
  { mail }: AgentContext,
): Effect[] {
  const threads = woken.filter((thread) => holdsDraftBy(id, thread));
  return zip(threads, mail.outlines(threads.map((thread) => thread.id))).flatMap(([thread, outline]) => {
    const reason = attempt(() => whyItIsSpent(thread, unwrap(outline), label, mail));
    if (!reason.ok) return retry(thread, reason.error);
    return reason.value ? withdrawDraftBy(id, thread, reason.value) : [];
  });
}
