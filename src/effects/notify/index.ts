/** Posting notices to the owner's webhook: in working hours, one post for all that are ready, and never twice. */

import { type AnyEffectType, defineEffect, type EffectServices, type Origin } from '../../core/effect-type';
import { attempt, hasCode, success, unwrap } from '../../core/errors';
import { hash } from '../../core/fingerprint';
import { notifyMaxAgeDays } from '../../core/notices';
import { type NotifyEffect, notifyUrl } from '../../core/outside-effects';
import type { Intent } from '../../core/records';
import { flag, titled } from '../../core/settings/kinds';
import { isRealMail } from '../../core/thread';
import { addDays, instantOf, localTime, MINUTE, weekdayOf } from '../../core/time';
import { workingTimeSettings } from '../../core/working-time';
import { withoutLiveLinks } from '../../mail/model-text';
import { speakerOf, threadLink } from '../../mail/owner';
import { visibleLine } from '../../mail/plain-text';
import { clip } from '../../mail/text';
import { checkAddress, type Notice, postNotices, WEBHOOK_HOSTS } from './webhooks';

const anyTime = titled(
  'Notify at any hour',
  flag('NOTIFY_ANY_TIME', false, 'Post notices outside your working hours too.'),
);

const LONGEST_TEXT = 280;
/** More than one post can show. Beyond these, a long weekend or outage only adds to a count. */
const MOST_KEPT = 20;
const COUNTED = 'notify: counted';
/** Longer than a run, so a notice that is posted at once costs no look at its thread. */
const FRESH_FOR = 6 * MINUTE;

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

/** The notices whose thread the owner has answered, binned or marked as done while they waited. One that cannot be checked is kept. */
function outdatedAmong(
  intents: Intent<WaitingNotice>[],
  { mail, now, engine }: EffectServices,
): Intent<WaitingNotice>[] {
  const waited = intents.filter((intent) => 'text' in intent && intent.threadId && now - intent.at > FRESH_FOR);
  if (waited.length === 0) return [];
  const outlines = attempt(() => mail.outlines(waited.map(({ threadId = '' }) => threadId)));
  return waited.filter(({ at, threadId = '' }, index) => {
    if (engine.ledger.threads.get(threadId)?.matter?.done) return true;
    const outline = outlines.ok ? outlines.value[index] : undefined;
    if (!outline?.ok) return outline !== undefined && hasCode(outline.error, 'not-found');
    const real = outline.value.filter(isRealMail);
    const sent = real.filter(({ labels, date }) => labels.includes('SENT') && date >= at).map(({ id }) => id);
    const isAnswered = attempt(() =>
      mail.headers(sent).some((each) => speakerOf(unwrap(each), mail.owner()) === 'owner'),
    );
    return real.length === 0 || (isAnswered.ok && isAnswered.value);
  });
}

function postTogether(intents: Intent<WaitingNotice>[], services: EffectServices): boolean {
  const notices = intents.flatMap((intent) => ('text' in intent ? [intent] : []));
  const unshown = intents.reduce((sum, intent) => sum + ('count' in intent ? intent.count : 0), 0);
  if (intents.length > 0) postNotices(notices, unshown, services);
  return true;
}

const notify = defineEffect<NotifyEffect, WaitingNotice, boolean>({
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
    const outdated = outdatedAmong(intents, services);
    const wanted = intents.filter((intent) => !outdated.includes(intent));
    const result = attempt(() => postTogether(wanted, services));
    return intents.map((intent) => (outdated.includes(intent) ? success(false) : result));
  },
  afterWrite: (_intent, wasPosted) =>
    wasPosted
      ? { summary: 'posted a notice', counters: ['notify'] }
      : { kind: 'skip', summary: 'no notice, since you have dealt with the thread' },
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
