import {
  type AgentContext,
  asArrivals,
  button,
  buttons,
  byThread,
  categoriesIn,
  DAY,
  DONE,
  defineAgent,
  HOUR,
  type MessageRef,
  type Presets,
  type QueueItem,
  readOnly,
  unwrap,
} from '../../sdk';
import { helpingRows } from './helping';
import { AGENT_ID, categoryLabels, REPLY_NEEDED, type SortingNote, sortingLabels } from './labels';
import { always, correctionsSection, remarkOnLesson, replay, weeklyScore } from './learning-cards';
import { correctMatter, editMatter, forgetSender, matterSection, preferencesSection } from './matter-card';
import { sortSample } from './prompt';
import { checkRules, readRuleSet } from './rules';
import { categorizerSettings } from './settings';
import { giveFallbackLabel, MESSAGES_READ, sortThreads } from './sort';
import { correct, labelSections, sortNow, threadState } from './thread-card';

const presets: Presets = {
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

const MOST_FOUND = 50_000;
const MOST_SENT = 5000;

/**
 * Mail can be dated well before it arrives, so the search reaches back as far as the backlog did. But it never
 * reaches into mail that may have been forgotten, where a thread that the owner cleared looks like an unsorted one.
 */
function searchStart({ memory, settings, now }: AgentContext, since: number | undefined): number {
  const backlog = settings.get(categorizerSettings.backlogDays) * DAY;
  if (since === undefined) return memory.installedAt() - backlog;
  return Math.max(Math.min(since - HOUR, now - backlog), Math.min(since, memory.forgotAt()));
}

/** Threads that still say that a reply is needed, although the owner has written since the label was put on. */
function answeredSince(since: number, { mail }: AgentContext): QueueItem[] {
  const searches = [{ label: 'SENT', withoutLabels: [REPLY_NEEDED], after: since }, { label: REPLY_NEEDED }];
  const [sent = [], owed = []] = mail.search(searches, MOST_SENT).map(unwrap);
  const owedThreads = byThread(owed);
  return [...byThread(sent)]
    .filter(([threadId]) => owedThreads.has(threadId))
    .map(([threadId, messages]) => ({ threadId, changes: asArrivals('SENT', messages.slice(0, 1)) }));
}

function unsortedAfter(after: number, { mail, memory, labels }: AgentContext): QueueItem[] {
  const queued = memory.queued();
  // A thread that the owner cleared is unlabelled too, and stays so.
  const isUnsorted = ([threadId, messages]: [string, MessageRef[]]): boolean => {
    const note = memory.note<SortingNote>(threadId);
    return !queued.has(threadId) && note?.on !== '' && !messages.some(({ id }) => id === note?.on);
  };
  const found = mail.search([{ label: 'INBOX', withoutLabels: sortingLabels(labels), after }], MOST_FOUND);
  const threads = [...byThread(found.flatMap(unwrap))].filter(isUnsorted);
  if (threads.length === 0) return [];

  const sent = byThread(mail.search([{ label: 'SENT', after }], MOST_SENT).flatMap(unwrap));
  return threads.map(([threadId, messages]) => ({
    threadId,
    changes: [
      ...asArrivals('SENT', sent.get(threadId)?.slice(0, 1) ?? []),
      ...asArrivals('INBOX', messages.slice(0, MESSAGES_READ)),
    ],
  }));
}

/** The inbox mail that has no category, and the owner's answers that went unnoticed. */
function findUnsorted(context: AgentContext, since?: number): QueueItem[] {
  const unsorted = unsortedAfter(searchStart(context, since), context);
  return since === undefined ? unsorted : [...answeredSince(since, context), ...unsorted];
}

export const categorizer = defineAgent({
  id: AGENT_ID,
  name: 'Categorizer',
  settings: categorizerSettings,
  order: 10,
  labels: categoryLabels,
  uses: (_settings, labels) => sortingLabels(labels),
  watches: (_settings, labels) => ['INBOX', 'SENT', DONE, ...categoriesIn(labels)],
  followsThreads: true,
  may: ['label', 'archive'],
  essential: true,
  threadsPerRun: categorizerSettings.maxPerRun,
  onLabel: sortThreads,
  postLabel: (context) => sortThreads(context.unfinished(), context),
  onGiveUp: giveFallbackLabel,
  findWork: findUnsorted,
  presets,
  starterFiles: {
    'agent.md': 'Say how to sort your mail, for instance: "Anything from my accountant is todo."',
    'memory.md': '',
  },
  check: checkRules,
  rules: (context) => readRuleSet(context, false).rules.map(({ learnt: _, ...rule }) => rule),
  selfTest: { name: 'Sorting', run: sortSample },
  cards: {
    does: 'sorts your inbox',
    withoutModel: 'labels come from plain rules',
    state: threadState,
    thread: (thread, context) => [matterSection(thread, context), ...labelSections(thread, context)],
    home: (context) => [{ place: 'scores', widgets: [...helpingRows(context), buttons(button('Rehearse', 'replay'))] }],
    score: weeklyScore,
    lessons: (context) => ({
      sections: [correctionsSection(context), preferencesSection(context)],
      remarkOn: (line) => remarkOnLesson(line, context),
    }),
  },
  actions: { correct, sortNow, always, replay, editMatter: readOnly(editMatter), correctMatter, forgetSender },
});
