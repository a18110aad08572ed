import { defineAgent } from '../../core/agent';
import { admit, unitsToAdmit } from './admit';
import { sendNextDigest } from './digest';
import { summarizerSettings } from './settings';

export const summarizer = defineAgent({
  id: 'summarizer',
  name: 'Summarizer',
  settings: summarizerSettings,
  labels: [{ name: 'summarized', color: '#cccccc', succeeds: 'summarize' }],
  watches: ['summarize'],
  may: ['label', 'archive', 'send'],
  unitsFor: unitsToAdmit,
  onLabel: (threads, context) => admit(threads, context),
  postLabel: (context) => admit(context.unfinished(), context),
  schedule: {
    at: (settings) => ({ hour: settings.get(summarizerSettings.hour), minute: 0 }),
    run: (context, occasion) => sendNextDigest(context, occasion),
  },
});
