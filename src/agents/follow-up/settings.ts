import { agentSettings } from '../../core/settings/agent-settings';
import { wholeNumber } from '../../core/settings/kinds';

export const followUpSettings = {
  ...agentSettings('FOLLOW_UP'),
  days: wholeNumber('FOLLOW_UP_DAYS', 3, [1, 60], 'The working days of silence after which a nudge is drafted.'),
};
