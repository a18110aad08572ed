import { categoriesIn, defineAgent } from '../../core/agent';
import { findUnsorted } from './backlog';
import { categoryLabels } from './labels';
import { categorizerSettings } from './settings';
import { sortThreads, unitsToSort } from './sort-threads';

export const categorizer = defineAgent({
  id: 'categorizer',
  name: 'Categorizer',
  settings: categorizerSettings,
  labels: categoryLabels,
  watches: (_settings, labels) => ['INBOX', 'SENT', ...categoriesIn(labels)],
  followsThreads: true,
  may: ['label'],
  essential: true,
  unitsFor: unitsToSort,
  threadsPerRun: categorizerSettings.maxPerRun,
  onLabel: (threads, context) => sortThreads(threads, context),
  postLabel: (context) => (context.unfinished().length > 0 ? sortThreads(context.unfinished(), context) : []),
  findWork: findUnsorted,
});
