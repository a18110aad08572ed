import { defineAgent } from '../../core/agent';
import { draftReplies, unitsToDraft } from './draft-replies';
import { reflection } from './learning';
import { replyDrafterSettings } from './settings';
import { DRAFTER } from './triage';

export const replyDrafter = defineAgent({
  id: DRAFTER,
  name: 'Reply drafter',
  settings: replyDrafterSettings,
  watches: ['reply_needed'],
  followsThreads: true,
  may: ['draft'],
  governs: ['draft'],
  unitsFor: unitsToDraft,
  onLabel: (threads, context) => draftReplies(threads, context),
  postLabel: (context) => draftReplies(context.unfinished(), context),
  schedule: reflection,
});
