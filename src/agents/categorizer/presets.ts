import type { Presets } from '../../sdk';

export const presets: Presets = {
  founder: `- A customer, investor, board member or candidate who asks something is reply_needed, however casual the tone. So is an introduction by someone the owner knows.
- A customer who is unhappy or talks of leaving is reply_needed, even without a question.
- Signatures, payments, payroll, filings, and a service about to lapse are todo.
- A cold pitch from a vendor, agency or recruiter is summarize, even if it ends with a question or is a "follow-up" to mail that was never answered.
- Team threads that only copy the owner, security notices and legal updates with no deadline are review.
- Newsletters, product updates, event promotions and routine metrics are summarize.`,
  support: `- A customer's question, fault report, complaint, cancellation or refund request is reply_needed, even when it is not phrased as a question or comes through a contact form.
- A customer who says that the fix did not work, or sends what they were asked for, is reply_needed.
- A customer who only says thanks or that it is solved is review, as is feedback that expects no answer.
- Chargebacks, requests from authorities, and tasks that a colleague hands over are todo.
- Incident notices from suppliers are review. Ticket receipts, survey reports, newsletters and sales pitches are summarize.`,
  recruiter: `- A candidate who applies in person, answers outreach, offers times, asks for news, negotiates or withdraws is reply_needed. So is a referral, and a hiring manager with a question or a new role.
- Scorecards to fill in, offers to approve, and references or background checks to start are todo.
- Interview feedback, confirmed bookings and a notice of one new application from a tracking system are review.
- Job board alerts, sourcing digests, newsletters and pitches from agencies or tool vendors are summarize.`,
};
