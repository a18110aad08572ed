import { parseAddresses } from './addresses';
import { DELIVERY_NOTICE } from './automated-subjects';
import type { Message } from './message';
import { type Cues, fold, hasCue } from './text';

const RECIPIENT_OR_ACTION = /^(?:final-recipient: *[\w-]+; *<?([^\s<>]+)|action: *([a-z]+))/gim;
const OUTCOME_IN_SUBJECT = /\((?:delay(?:ed)?|success|relay(?:ed)?)\)/i;
const OPENING_CHARS = 600;

const NO_FAILURE: Cues = [
  /\b(?:warning (?:message )?only|has not yet been delivered|hasn't been delivered yet|delivery incomplete|(?:is|has been) delayed|will (?:keep trying|(?:be )?retr(?:y|ied))|(?:do not|don't) need to resend)\b/,
  /\b(?:was|has been) (?:successfully )?(?:delivered|relayed) to\b|\bsuccessfully delivered\b/,
];

/** What the report's part for machines (RFC 3464) says became of the mail, for each recipient. */
function outcomesIn({ fullText }: Message): { recipient?: string; action: string }[] {
  let recipient: string | undefined;
  return [...fullText.matchAll(RECIPIENT_OR_ACTION)].flatMap(([, address, action]) => {
    recipient = address?.toLowerCase() ?? recipient;
    return action ? [{ recipient, action: action.toLowerCase() }] : [];
  });
}

/** Whether a delivery report tells of a failure, rather than of a delay or a success. In doubt, it does. */
export function reportsFailure(report: Message): boolean {
  const { headers, subject, text } = report;
  const actions = outcomesIn(report).map(({ action }) => action);
  if ('x-failed-recipients' in headers || actions.includes('failed')) return true;
  if (actions.some((action) => ['delayed', 'delivered', 'relayed', 'expanded'].includes(action))) return false;
  const opening = fold(text.slice(0, OPENING_CHARS));
  return !(OUTCOME_IN_SUBJECT.test(subject) || DELIVERY_NOTICE.test(subject) || hasCue(opening, NO_FAILURE));
}

/** Empty when the bounce does not say. */
export function failedRecipients(bounce: Message): string[] {
  return [
    ...parseAddresses(bounce.headers['x-failed-recipients']).map(({ email }) => email),
    ...outcomesIn(bounce).flatMap(({ recipient, action }) => (action === 'failed' && recipient) || []),
  ];
}
