import type { OpenMessage } from './desk';

/** The part of Gmail's event that Mailroom reads. */
export interface AddOnEvent {
  commonEventObject?: {
    timeZone?: { id?: string };
    parameters?: Record<string, string>;
    formInputs?: Record<string, { stringInputs?: { value?: string[] } }>;
  };
  gmail?: { messageId?: string; threadId?: string };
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

export function readEvent({ commonEventObject: common, gmail }: AddOnEvent = {}): Request {
  const { messageId, threadId = '' } = gmail ?? {};
  const inputs = Object.entries(common?.formInputs ?? {});
  return {
    message: messageId ? { messageId: apiId(messageId) ?? messageId, threadId: apiId(threadId) } : undefined,
    timeZone: common?.timeZone?.id,
    parameters: common?.parameters ?? {},
    form: Object.fromEntries(inputs.map(([name, input]) => [name, input.stringInputs?.value?.[0]])),
  };
}
