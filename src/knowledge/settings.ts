import { PRESET_NAMES } from '../core/ports/knowledge';
import { advanced, choice, driveLink, titled, wholeNumber } from '../core/settings/kinds';

export const knowledgeSettings = {
  folderUrl: titled(
    'Knowledge folder',
    driveLink('GLOBAL_KNOWLEDGE_FOLDER_URL', 'A Drive folder of facts for every agent.'),
  ),
  maxDocs: advanced(
    'Most documents',
    wholeNumber('GLOBAL_KNOWLEDGE_MAX_DOCS', 200, [1, 2000], 'The most documents read from it.'),
  ),
  cacheMinutes: advanced(
    'Minutes between looks at Drive',
    wholeNumber('KNOWLEDGE_CACHE_DURATION_MINUTES', 30, [0, 360], 'How long an edit in Drive may take to be noticed.'),
  ),
  preset: titled(
    'Kind of work',
    choice('PRESET', PRESET_NAMES, undefined, 'Ready-made instructions, for agents that have none from you.'),
  ),
};
