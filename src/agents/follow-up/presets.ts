import type { Presets } from '../../sdk';

export const presets: Presets = {
  founder: `- Worth chasing: an open deal, an unpaid invoice, a signature, an offer to a candidate, an investor who promised an answer.
- Not worth chasing: updates, thanks, introductions made for others, and anyone who said no.
- A nudge is two or three sentences: the one thing that is needed, and an easy way to answer. No guilt and no invented urgency.`,
  support: `- Worth chasing: a customer who was asked for details or to try a fix, and a colleague or supplier whose answer a customer is waiting for.
- Not worth chasing: a complete answer that merely ended with an offer of more help.
- A nudge asks whether the problem is still there and repeats exactly what is needed. It does not threaten to close the case.`,
  recruiter: `- Worth chasing: an open offer, interview times, overdue feedback from a hiring manager, and references.
- Cold outreach deserves one nudge at most. Never chase someone who declined or was turned down.
- A nudge names the role and the one thing that is needed, and makes it easy to say no. It invents no deadline or rival candidate.`,
};
