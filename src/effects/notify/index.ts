/** Posting notices to the owner's webhook: in working hours, one post for all that are ready, and never twice. */
import { type AnyEffectType, defineEffect, type EffectServices, type Origin } from '../../core/effect-type';
import { attempt } from '../../core/errors';
import { hash } from '../../core/fingerprint';
import { notifyMaxAgeDays } from '../../core/notices';
import { type NotifyEffect, notifyUrl } from '../../core/outside-effects';
import type { Intent } from '../../core/records';
import { flag } from '../../core/settings/kinds';
import { addDays, instantOf, localTime, weekdayOf } from '../../core/time';
import { workingTimeSettings } from '../../core/working-time';
import { withoutLiveLinks } from '../../mail/model-text';
import { threadLink } from '../../mail/owner';
import { visibleLine } from '../../mail/plain-text';
import { clip } from '../../mail/text';
import { checkAddress, type Notice, postNotices, WEBHOOK_HOSTS } from './webhooks';

const anyTime = flag('NOTIFY_ANY_TIME', false, 'Post notices outside your working hours too.');

const LONGEST_TEXT = 280;
/** More than one post can show. Beyond these, a long weekend or outage only adds to a count. */
const MOST_KEPT = 20;
const COUNTED = 'notify: counted';

type WaitingNotice = Notice | { count: number };

function prepareNotice(
  { threadId, text }: NotifyEffect,
  { engine: { ledger, journal }, mail, settings }: EffectServices,
  { agent, entry }: Origin,
): WaitingNotice | undefined {
  if (entry?.backlog && settings.typed(notifyMaxAgeDays) === undefined) return undefined;
  if (settings.typed(notifyUrl) === undefined) {
    journal.record({ agent, kind: 'skip', threadId, summary: 'no notice', reason: 'NOTIFY_URL is not set.' });
    return undefined;
  }
  if ([...ledger.outbox.values()].filter(({ kind }) => kind === 'notify').length >= MOST_KEPT) {
    const { count = 0 } = (ledger.outbox.get(COUNTED) ?? {}) as { count?: number };
    return { count: count + 1 };
  }
  return {
    text: clip(withoutLiveLinks(visibleLine(text)), LONGEST_TEXT) || 'New mail',
    link: threadId && threadLink(mail.owner().email, threadId),
  };
}

function isWorkingTime({ settings, now, timeZone }: EffectServices): boolean {
  const [hours, days] = [settings.get(workingTimeSettings.hours), settings.get(workingTimeSettings.days)];
  const today = localTime(now, timeZone()).date;
  // Yesterday's night shift may still be running.
  return [addDays(today, -1), today].some(
    (date) =>
      days.includes(weekdayOf(date)) &&
      now >= instantOf(date, hours.start, timeZone()) &&
      now < instantOf(date, hours.end, timeZone()),
  );
}

function postTogether(intents: Intent<WaitingNotice>[], services: EffectServices): void {
  const notices = intents.flatMap((intent) => ('text' in intent ? [intent] : []));
  const unshown = intents.reduce((sum, intent) => sum + ('count' in intent ? intent.count : 0), 0);
  postNotices(notices, unshown, services);
}

const notify = defineEffect<NotifyEffect, WaitingNotice>({
  kind: 'notify',
  needs: { hosts: WEBHOOK_HOSTS },
  settings: [notifyUrl, anyTime],
  delivery: 'at-most-once',
  describe: (_effect, isDryRun) => (isDryRun ? 'would post a notice' : 'posted a notice'),
  prepare: prepareNotice,
  keyOf: (intent) => ('text' in intent ? `notify ${intent.threadId} ${hash(intent.text)}` : COUNTED),
  // Notices about mail wait for the end of the run, so that a burst makes one post.
  waits: ({ threadId }, services, moment) =>
    (threadId !== undefined && moment === 'mid-run') || !(services.settings.get(anyTime) || isWorkingTime(services)),
  write: (intents, services) => {
    const result = attempt(() => postTogether(intents, services));
    return intents.map(() => result);
  },
  setUp: {
    check: ({ destination }) => checkAddress(destination(notifyUrl) ?? ''),
    button: 'Send a test notice',
    test: (services) => {
      postNotices([{ text: 'This is a test notice from Mailroom.' }], 0, services);
      return 'The test notice is posted.';
    },
  },
});

export const noticeEffects: AnyEffectType[] = [notify];
