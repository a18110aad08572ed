import { type Document, PRESET_NAMES } from '../core/ports/knowledge';
import type { Template } from './template';

/** Each part is a block that an owner's file can replace or extend. */
export interface Preset {
  about: string;
  /** By agent id. */
  rules: Record<'categorizer' | 'reply-drafter' | 'summarizer' | 'follow-up', string>;
}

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

type PresetName = (typeof PRESET_NAMES)[number];

const PRESETS: Record<PresetName, Preset> = { founder, support, recruiter };

function rulesFor({ rules }: Preset, agentId: string): string | undefined {
  return Object.entries(rules).find(([id]) => id === agentId)?.[1];
}

export function presetInstructions(name: PresetName, agentId: string): Document | undefined {
  const rules = rulesFor(PRESETS[name], agentId);
  if (!rules) return undefined;
  return { name: `presets/${name}`, source: `PRESET ${name}`, text: `${PRESETS[name].about}\n\n${rules}` };
}

/** The block without a name takes whatever the owner writes outside blocks. */
export function presetLayout(typedName: string, agentId: string): Template {
  const name = PRESET_NAMES.find((each) => each === typedName);
  if (!name) throw new Error(`There is no preset "${typedName}"; use one of ${PRESET_NAMES.join(', ')}`);
  const block = (title: string, text = ''): string => `{% block ${title} %}${text}{% endblock %}`;
  return {
    path: `presets/${name}/${agentId}`,
    text: [block('about', PRESETS[name].about), block('rules', rulesFor(PRESETS[name], agentId)), block('')].join(
      '\n\n',
    ),
  };
}
