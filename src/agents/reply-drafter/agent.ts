import {
  type AgentContext,
  type CardContext,
  counted,
  defineAgent,
  draftSample,
  type Effect,
  type Presets,
  percent,
  replyDrafts,
  type Thread,
} from '../../sdk';
import { DRAFT_COUNTERS, observeDrafts } from './learning/edits';
import { relevantLessons } from './learning/lessons';
import { reflection } from './learning/reflection';
import { DRAFTER, REPLY_NEEDED, replyDrafterSettings } from './settings';

const presets: Presets = {
  founder: `- Lead with the answer or the next step. Five sentences are usually enough.
- With a customer, name the problem in their words and take it seriously; do not defend the company.
- With an investor, be factual. Give revenue, runway, valuation or customer names only if the owner has already shared them in this thread.
- Never agree to a price, discount, term, hire or delivery date for the owner. Leave the decision for them to fill in.
- After an introduction, thank the introducer in one line, then speak to the new contact.
- When the owner has decided to decline, say so plainly and kindly, without suggesting "later".`,
  support: `- Open with the answer. If something went wrong for the customer, apologise once, for that thing.
- Give steps as a numbered list, one action each, with the names that appear on screen.
- Take policies, prices and limits from the knowledge alone. If it does not cover the case, leave the point for the owner to fill in.
- Never promise a refund, credit, exception, fix or date, and never say that something was checked or done unless the thread shows it.
- If details are missing, ask for all of them at once, and for nothing that the customer already gave. Never ask for a password or a full card number.
- Stay calm and plain with an angry customer. Blame nobody. End with what happens next.`,
  recruiter: `- Be warm and specific: name the role, and end with the next step and who takes it.
- Never make, hint at or change an offer or a rejection. Leave decisions, pay and start dates for the owner to fill in, unless the owner has already stated them to this person.
- Tell a candidate nothing about other candidates, or of interviewers' private remarks.
- Do not ask about or comment on age, family, health, religion, origin or past pay. If a candidate asks for an adjustment, welcome it and ask what would help.
- Give every interview time with its weekday, date and time zone.
- Thank a candidate who withdraws, without arguing.`,
};

const drafts = replyDrafts({
  agent: DRAFTER,
  label: REPLY_NEEDED,
  isGeneral: true,
  maxAgeDays: (settings) => settings.get(replyDrafterSettings.maxAgeDays),
  lessons: relevantLessons,
});

/** Notes what became of earlier drafts before any is replaced or withdrawn. */
function draftReplies(threads: Thread[], context: AgentContext): Effect[] {
  return [...observeDrafts(threads, context), ...drafts.handle(threads, context)];
}

function score(days: string[], { tally }: CardContext): string | undefined {
  const total = tally(Object.values(DRAFT_COUNTERS), days);
  if (total === 0) return undefined;
  const share = (counter: string): string => percent(tally([counter], days), total);
  const { unchanged, edited, discarded } = DRAFT_COUNTERS;
  return `Of ${counted(total, 'draft')}, ${share(unchanged)} sent unchanged, ${share(edited)} edited, ${share(discarded)} discarded`;
}

export const replyDrafter = defineAgent({
  id: DRAFTER,
  name: 'Reply drafter',
  // Straight after sorting, because a reply is the most urgent work.
  order: 20,
  settings: replyDrafterSettings,
  watches: [REPLY_NEEDED],
  followsThreads: true,
  may: ['draft'],
  governs: ['draft'],
  onLabel: draftReplies,
  postLabel: (context) => draftReplies(context.unfinished(), context),
  schedule: reflection,
  cards: {
    does: 'drafts replies',
    withoutModel: 'a draft is only an outline',
    thread: drafts.sections,
    score,
    lessons: () => ({}),
  },
  actions: drafts.actions,
  selfTest: { name: 'Drafting', run: draftSample },
  presets,
  starterFiles: {
    'agent.md': 'Say how to answer, for instance: "Decline podcast invitations. Never quote a price."',
    'soul.md': 'Describe your voice, for instance: "Short and warm. First names. No exclamation marks."',
    'memory.md': '',
  },
});
