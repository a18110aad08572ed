import {
  type AgentContext,
  defineAgent,
  type Effect,
  existing,
  labelledBy,
  type Settings,
  soleMessageOf,
  type Thread,
} from '../../sdk';
import { noteReplies, sendNextDigest } from './digest';
import { summarizerSettings } from './settings';

/** To see whether the thread is in the inbox, and archive it. */
const UNITS = 50;

export const unitsToAdmit = (thread: Thread): number => (labelledBy(thread, 'summarize') === 'owner' ? UNITS : 0);

/** The label appearing asks for a place in the next digest, even for a thread that has been in one. */
export function admit(threads: Thread[], { settings, memory, mail }: AgentContext): Effect[] {
  const labelled = threads.filter((thread) => labelledBy(thread, 'summarize'));
  const again = labelled.filter(({ id }) => memory.note(id));
  const effects = again.map(({ id }): Effect => ({ kind: 'note', threadId: id, value: undefined }));
  if (!settings.get(summarizerSettings.archiveOnLabel)) return effects;

  // What the owner labels may be archived already, and an undo must not bring it to the inbox.
  const byOwner = labelled.filter((thread) => labelledBy(thread, 'summarize') === 'owner').map(({ id }) => id);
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

const hasOwnDigests = (settings: Settings): boolean => Boolean(settings.get(summarizerSettings.customLabels)?.length);

export const summarizer = defineAgent({
  id: 'summarizer',
  name: 'Summarizer',
  settings: summarizerSettings,
  labels: [{ name: 'summarized', color: '#cccccc', succeeds: 'summarize' }],
  watches: (settings) => (hasOwnDigests(settings) ? ['summarize', 'summarized'] : ['summarize']),
  followsThreads: true,
  may: ['label', 'archive', 'send'],
  unitsFor: unitsToAdmit,
  onLabel: (threads, context) => [...noteReplies(threads, context), ...admit(threads, context)],
  postLabel: (context) => [...noteReplies(context.unfinished(), context), ...admit(context.unfinished(), context)],
  schedule: {
    at: (settings) => ({ hour: settings.get(summarizerSettings.hour), minute: 0 }),
    run: (context, occasion) => sendNextDigest(context, occasion),
  },
});
