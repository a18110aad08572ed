// Which mail is new enough for a notice, whichever agent asks for one.
import type { AgentContext } from './agent';
import { wholeNumber } from './settings/kinds';
import type { Setting } from './settings/setting';
import { DAY } from './time';

export const notifyMaxAgeDays: Setting<number | undefined> = {
  ...wholeNumber('NOTIFY_MAX_AGE_DAYS', 1, [1, 36_500], 'Mail up to this old may give a notice, backlog included.'),
  title: 'Oldest mail, in days',
  fallback: undefined,
  fallbackText: 'a day, and no backlog',
};

/** What was there at the install, or piled up during a pause or an outage, is for the digest and not for a phone. */
export function isNews({ date }: { date: number }, { settings, memory, now }: AgentContext): boolean {
  const days = settings.get(notifyMaxAgeDays);
  return days === undefined ? date >= memory.installedAt() && now - date <= DAY : now - date <= days * DAY;
}
