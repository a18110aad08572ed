import { attempt } from '../core/errors';
import type { OpenMessage } from './desk';

/** The part of Gmail's event that Mailroom reads. */
export interface AddOnEvent {
  commonEventObject?: {
    timeZone?: { id?: string };
    parameters?: Record<string, string>;
    formInputs?: Record<string, { stringInputs?: { value?: string[] } }>;
  };
  gmail?: { messageId?: string; threadId?: string; accessToken?: string };
}

/** By field name. Gmail leaves out a field that is empty, and a switch that is off. */
export type Form = Record<string, string | undefined>;

export interface Request {
  message: OpenMessage | undefined;
  timeZone: string | undefined;
  parameters: Record<string, string | undefined>;
  form: Form;
}

/** Add-ons get `msg-f:` and a decimal where the API has hexadecimal. An id with `-a:` holds no such number. */
function apiId(id: string): string | undefined {
  const decimal = /^(?:msg|thread)-f:(\d+)$/.exec(id)?.[1];
  if (decimal) return BigInt(decimal).toString(16);
  return /^[\da-f]+$/.test(id) ? id : undefined;
}

/** Mail that the owner wrote has an `-a:` id, which the REST API refuses. Only GmailApp can say what it stands for. */
function openMessage({
  messageId: given,
  threadId: givenThread = '',
  accessToken,
}: NonNullable<AddOnEvent['gmail']>): OpenMessage | undefined {
  if (!given) return undefined;
  const [messageId, threadId] = [apiId(given), apiId(givenThread)];
  if (messageId) return { messageId, threadId };
  const asked = attempt(() => {
    if (accessToken) GmailApp.setCurrentMessageAccessToken(accessToken);
    const message = GmailApp.getMessageById(given);
    return { messageId: apiId(message.getId()), threadId: threadId ?? apiId(message.getThread().getId()) };
  });
  const found = asked.ok ? asked.value : { messageId, threadId };
  // A thread's id is also that of its first message, which will do for a card about the thread.
  const known = found.messageId ?? found.threadId;
  return known === undefined ? undefined : { messageId: known, threadId: found.threadId };
}

export function readEvent({ commonEventObject: common, gmail }: AddOnEvent = {}): Request {
  const inputs = Object.entries(common?.formInputs ?? {});
  return {
    message: gmail && openMessage(gmail),
    timeZone: common?.timeZone?.id,
    parameters: common?.parameters ?? {},
    form: Object.fromEntries(inputs.map(([name, input]) => [name, input.stringInputs?.value?.[0]])),
  };
}
