import { agentSettings, titled, wholeNumber } from '../../sdk';

export const DRAFTER = 'reply-drafter';

/** The label that asks for a draft. The categorizer owns it. */
export const REPLY_NEEDED = 'reply_needed';

export const replyDrafterSettings = {
  ...agentSettings('REPLY_DRAFTER'),
  maxAgeDays: titled(
    'Oldest mail to answer, in days',
    wholeNumber(
      'REPLY_DRAFTER_MAX_AGE_DAYS',
      7,
      [0, 36_500],
      'Older mail gets no draft, unless you label it yourself.',
    ),
  ),
};
