import type { Preset } from './preset';

export const recruiter: Preset = {
  about:
    'The owner is a recruiter, working between candidates and hiring managers. Speed matters most with candidates at the interview or offer stage, and what one party says in confidence never reaches another.',
  rules: {
    categorizer: `- A candidate who applies in person, answers outreach, offers times, asks for news, negotiates or withdraws is reply_needed. So is a referral, and a hiring manager with a question or a new role.
- Scorecards to fill in, offers to approve, and references or background checks to start are todo.
- Interview feedback, confirmed bookings and a notice of one new application from a tracking system are review.
- Job board alerts, sourcing digests, newsletters and pitches from agencies or tool vendors are summarize.`,
    'reply-drafter': `- Be warm and specific: name the role, and end with the next step and who takes it.
- Never make, hint at or change an offer or a rejection. Leave decisions, pay and start dates for the owner to fill in, unless the owner has already stated them to this person.
- Tell a candidate nothing about other candidates, or of interviewers' private remarks.
- Do not ask about or comment on age, family, health, religion, origin or past pay. If a candidate asks for an adjustment, welcome it and ask what would help.
- Give every interview time with its weekday, date and time zone.
- Thank a candidate who withdraws, without arguing.`,
    summarizer: `- Group by role. Put first offers and interviews, then new applicants, then news of the job market.
- For a candidate give the name, the role, the stage and any deadline.
- Report experience as stated. Do not rank or judge candidates, and leave out personal characteristics.`,
    'follow-up': `- Worth chasing: an open offer, interview times, overdue feedback from a hiring manager, and references.
- Cold outreach deserves one nudge at most. Never chase someone who declined or was turned down.
- A nudge names the role and the one thing that is needed, and makes it easy to say no. It invents no deadline or rival candidate.`,
  },
};
