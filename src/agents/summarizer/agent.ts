import { defineAgent } from '../../core/agent';
import type { Settings } from '../../core/settings/setting';
import { admit, unitsToAdmit } from './admit';
import { sendNextDigest } from './digest';
import { noteReplies } from './repeats';
import { summarizerSettings } from './settings';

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
