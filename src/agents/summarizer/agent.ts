import {
  type AgentContext,
  defineAgent,
  type Effect,
  existing,
  labelledBy,
  type Presets,
  readOnly,
  soleMessageOf,
  type Thread,
} from '../../sdk';
import { catchUp, digestNow, done, forgetReminder, homeSections, owedLabels, remind, threadSections } from './cards';
import { customLabelsIn, noteReplies, sendNextDigest } from './digest';
import { SUMMARIZE, SUMMARIZED, summarizerSettings } from './settings';
import { summarizeThread } from './thread-summary';

const presets: Presets = {
  founder: `- Put first whatever touches cash, customers or the service being up. Then investors and hiring, then competitors and the market.
- Keep amounts, percentages, names and deadlines exact.
- For news, say what changed, in one line. Do not speculate on what it means for the company.
- Gather pitches and promotions in one last group, a few words each.`,
  support: `- Put first outages, security and billing faults, then anything that several customers report, with how many.
- Group by the problem or product area, not by the sender.
- Keep order numbers, ticket numbers, versions and error messages exact.
- Praise, feature wishes and suppliers' news come last.`,
  recruiter: `- Group by role. Put first offers and interviews, then new applicants, then news of the job market.
- For a candidate give the name, the role, the stage and any deadline.
- Report experience as stated. Do not rank or judge candidates, and leave out personal characteristics.`,
};

/** A newly labelled thread goes in the next digest, even if it has been in one. It may be archived at once. */
function onSummarizeLabel(threads: Thread[], { settings, memory, mail }: AgentContext): Effect[] {
  const labelled = threads.filter((thread) => labelledBy(thread, SUMMARIZE));
  const again = labelled.filter(({ id }) => memory.note(id));
  const effects = again.map(({ id }): Effect => ({ kind: 'note', threadId: id, value: undefined }));
  if (!settings.get(summarizerSettings.archiveOnLabel)) return effects;

  // What the owner labels may be archived already, and an undo must not bring it to the inbox.
  const byOwner = labelled.filter((thread) => labelledBy(thread, SUMMARIZE) === 'owner').map(({ id }) => id);
  const inInbox = existing(mail.outlines(byOwner)).flatMap((outline) =>
    outline.filter(({ labels }) => labels.includes('INBOX')),
  );
  const toArchive = labelled.filter(
    ({ id }) => !byOwner.includes(id) || inInbox.some(({ threadId }) => threadId === id),
  );
  const reason = 'It will be in the next digest.';
  return [
    ...effects,
    ...toArchive.map(
      (thread): Effect => ({ kind: 'archive', threadId: thread.id, reason, messageIds: soleMessageOf(thread) }),
    ),
  ];
}

function followLabels(threads: Thread[], context: AgentContext): Effect[] {
  return [...noteReplies(threads, context), ...onSummarizeLabel(threads, context)];
}

export const summarizer = defineAgent({
  id: 'summarizer',
  name: 'Summarizer',
  settings: summarizerSettings,
  labels: [{ name: SUMMARIZED, color: '#cccccc', succeeds: SUMMARIZE }],
  uses: (_settings, labels) => [SUMMARIZE, ...owedLabels(labels)],
  watches: (settings) => (customLabelsIn(settings).length > 0 ? [SUMMARIZE, SUMMARIZED] : [SUMMARIZE]),
  followsThreads: true,
  may: ['label', 'archive', 'send'],
  readsMail: (thread) => labelledBy(thread, SUMMARIZE) === 'owner',
  onLabel: followLabels,
  postLabel: (context) => followLabels(context.unfinished(), context),
  schedule: {
    isDigest: true,
    at: (settings) => ({ hour: settings.get(summarizerSettings.hour), minute: 0 }),
    run: sendNextDigest,
  },
  presets,
  starterFiles: { 'agent.md': 'Say what your digest should put first, and what deserves only a few words.' },
  cards: {
    does: 'sends you a daily digest',
    home: homeSections,
    thread: threadSections,
  },
  actions: { digestNow, catchUp, done, remind, forgetReminder, summarizeThread: readOnly(summarizeThread) },
});
