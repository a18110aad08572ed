import { advanced, agentSettings, choice, titled, wholeNumber } from '../../sdk';
import { BUILT_IN_CATEGORIES, REVIEW } from './labels';
import { rulesSetting } from './rules';

export const categorizerSettings = {
  ...agentSettings('LABEL'),
  rules: rulesSetting,
  fallbackLabel: advanced(
    'Fallback label',
    choice('DEFAULT_FALLBACK_LABEL', BUILT_IN_CATEGORIES, REVIEW, 'For mail that the model will not sort.'),
  ),
  batchSize: advanced('Batch size', wholeNumber('BATCH_SIZE', 20, [1, 50], 'Threads sorted in one model call.')),
  bodyChars: advanced(
    'Characters read of a mail',
    wholeNumber(
      'BODY_CHARS',
      1500,
      [50, 50_000],
      "How much of an automatic mail the model sees; of a newsletter, 40% of that. If set, it also limits a person's, in place of 6,000.",
    ),
  ),
  maxPerRun: {
    ...wholeNumber('MAX_EMAILS_PER_RUN', 0, [1, 100_000], 'The most threads sorted in one run.'),
    title: 'Limit for one run',
    isAdvanced: true,
    fallback: undefined,
    fallbackText: 'as many as time allows',
  },
  backlogDays: titled(
    'Days of older mail to sort',
    wholeNumber('BACKLOG_DAYS', 14, [0, 36_500], 'How far back the inbox is sorted at the start.'),
  ),
};
