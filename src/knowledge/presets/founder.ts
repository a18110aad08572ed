import type { Preset } from './preset';

export const founder: Preset = {
  about:
    'The owner runs a young company. Customers, investors, the team and candidates come first, in that order. Much of the rest is people selling something.',
  rules: {
    categorizer: `- A customer, investor, board member or candidate who asks something is reply_needed, however casual the tone. So is an introduction by someone the owner knows.
- A customer who is unhappy or talks of leaving is reply_needed, even without a question.
- Signatures, payments, payroll, filings, and a service about to lapse are todo.
- A cold pitch from a vendor, agency or recruiter is summarize, even if it ends with a question or is a "follow-up" to mail that was never answered.
- Team threads that only copy the owner, security notices and legal updates with no deadline are review.
- Newsletters, product updates, event promotions and routine metrics are summarize.`,
    'reply-drafter': `- Lead with the answer or the next step. Five sentences are usually enough.
- With a customer, name the problem in their words and take it seriously; do not defend the company.
- With an investor, be factual. Give revenue, runway, valuation or customer names only if the owner has already shared them in this thread.
- Never agree to a price, discount, term, hire or delivery date for the owner. Leave the decision for them to fill in.
- After an introduction, thank the introducer in one line, then speak to the new contact.
- When the owner has decided to decline, say so plainly and kindly, without suggesting "later".`,
    summarizer: `- Put first whatever touches cash, customers or the service being up. Then investors and hiring, then competitors and the market.
- Keep amounts, percentages, names and deadlines exact.
- For news, say what changed, in one line. Do not speculate on what it means for the company.
- Gather pitches and promotions in one last group, a few words each.`,
    'follow-up': `- Worth chasing: an open deal, an unpaid invoice, a signature, an offer to a candidate, an investor who promised an answer.
- Not worth chasing: updates, thanks, introductions made for others, and anyone who said no.
- A nudge is two or three sentences: the one thing that is needed, and an easy way to answer. No guilt and no invented urgency.`,
  },
};
