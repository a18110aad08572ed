import { MINUTE } from '../clock';
import type { Message } from '../gmail/mailbox';
import { accessTokenFor, addOnId } from '../services/gmail-app';
import type { User } from '../user';

export interface Occasion {
  message: Pick<Message, 'id' | 'threadId' | 'labelIds'> | undefined;
  parameters: Record<string, string> | undefined;
  form: [name: string, values: string[]][];
}

/** The event that Gmail passes to an add-on's function, without the deprecated top-level fields. */
export function addOnEvent(user: User, { message, parameters, form }: Occasion): object {
  const { manifest, clock } = user.deployment;
  const knowsLocale = manifest.addOns?.common?.useLocaleFromApp && user.grant.hasAny(['script.locale']);
  const formInputs = Object.fromEntries(form.map(([name, value]) => [name, { stringInputs: { value } }]));
  return {
    commonEventObject: {
      hostApp: 'GMAIL',
      platform: 'WEB',
      ...(knowsLocale && {
        userLocale: 'en',
        timeZone: { id: user.timeZone, offset: offsetMs(user.timeZone, clock.now) },
      }),
      ...(parameters && Object.keys(parameters).length > 0 && { parameters }),
      ...(form.length > 0 && { formInputs }),
    },
    ...(message && {
      gmail: {
        messageId: `msg-${addOnId(message.id, message)}`,
        threadId: `thread-${addOnId(message.threadId, user.mailbox.threads.get(message.threadId)?.[0])}`,
        accessToken: accessTokenFor(message.id),
      },
    }),
  };
}

function offsetMs(timeZone: string, now: number): number {
  const text = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(now);
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}
