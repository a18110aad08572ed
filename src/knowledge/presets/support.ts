import type { Preset } from './preset';

export const support: Preset = {
  about:
    'The owner answers customers of a product or service. A customer should get a correct answer the first time, and never have to repeat themselves.',
  rules: {
    categorizer: `- A customer's question, fault report, complaint, cancellation or refund request is reply_needed, even when it is not phrased as a question or comes through a contact form.
- A customer who says that the fix did not work, or sends what they were asked for, is reply_needed.
- A customer who only says thanks or that it is solved is review, as is feedback that expects no answer.
- Chargebacks, requests from authorities, and tasks that a colleague hands over are todo.
- Incident notices from suppliers are review. Ticket receipts, survey reports, newsletters and sales pitches are summarize.`,
    'reply-drafter': `- Open with the answer. If something went wrong for the customer, apologise once, for that thing.
- Give steps as a numbered list, one action each, with the names that appear on screen.
- Take policies, prices and limits from the knowledge alone. If it does not cover the case, leave the point for the owner to fill in.
- Never promise a refund, credit, exception, fix or date, and never say that something was checked or done unless the thread shows it.
- If details are missing, ask for all of them at once, and for nothing that the customer already gave. Never ask for a password or a full card number.
- Stay calm and plain with an angry customer. Blame nobody. End with what happens next.`,
    summarizer: `- Put first outages, security and billing faults, then anything that several customers report, with how many.
- Group by the problem or product area, not by the sender.
- Keep order numbers, ticket numbers, versions and error messages exact.
- Praise, feature wishes and suppliers' news come last.`,
    'follow-up': `- Worth chasing: a customer who was asked for details or to try a fix, and a colleague or supplier whose answer a customer is waiting for.
- Not worth chasing: a complete answer that merely ended with an offer of more help.
- A nudge asks whether the problem is still there and repeats exactly what is needed. It does not threaten to close the case.`,
  },
};
