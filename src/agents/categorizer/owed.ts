// A new message does not wipe out what the owner owed before it. This file decides when it does.

import {
  automationOf,
  confirmsReceipt,
  haveSameAuthor,
  isFromPerson,
  isPostscript,
  likeliestRequest,
  type Message,
  type Owner,
  openRequestsIn,
  speakerOf,
  type Thread,
  unansweredMessages,
  withdraws,
} from '../../sdk';
import { REPLY_NEEDED, TODO } from './labels';

/** The labels that say that something is owed, the more urgent first. */
const OWED_LABELS = [REPLY_NEEDED, TODO] as const;

type OwedLabel = (typeof OWED_LABELS)[number];

/** What the owner owed a thread before its new mail came. */
export interface Owed {
  label: OwedLabel;
  /** The messages that asked for it, oldest first. Never empty. */
  requests: Message[];
  /** The owner has written since, so a task may have been done. */
  isAcknowledged: boolean;
}

export function owedLabelOf({ labels }: Thread): OwedLabel | undefined {
  return OWED_LABELS.find((label) => labels.includes(label));
}

/** Whether the first label says that more is owed than the second does. */
export function owesMore(label: string, than: string): boolean {
  const weightOf = (each: string): number => [...OWED_LABELS].reverse().indexOf(each as OwedLabel);
  return weightOf(label) > weightOf(than);
}

/** Worked out from the mail itself, so it holds for a thread that the ledger has forgotten. A reply does not do a task. */
export function owedIn(label: OwedLabel, conversation: Message[], unsorted: string[], owner: Owner): Owed | undefined {
  const unanswered = unansweredMessages(conversation, owner);
  const incoming = conversation.filter((message) => speakerOf(message, owner) === 'other');
  const candidates = (label === TODO ? incoming : unanswered).filter(({ id }) => !unsorted.includes(id));
  const likeliest = likeliestRequest(candidates, owner);
  if (!likeliest) return undefined;
  const found = openRequestsIn(candidates, owner);
  const requests = found.length > 0 ? found : [likeliest];
  return { label, requests, isAcknowledged: requests.every((request) => !unanswered.includes(request)) };
}

interface EndOptions {
  owner: Owner;
  /** A model has read the request and what followed, and found nothing owed. */
  isByModel: boolean;
  isAcknowledged?: boolean;
}

/**
 * Whether later mail that asks for nothing ends a request. Only whoever asked can end it, unless someone says outright
 * that they have taken it over. Plain rules need it said in so many words; a model's reading is trusted.
 */
export function endsRequest(
  later: Message[],
  request: Message,
  { owner, isByModel, isAcknowledged }: EndOptions,
): boolean {
  return later.some((message) => {
    if (withdraws(message, request, owner)) return true;
    // Someone has written, so the mail that bounced got through after all.
    if (automationOf(request) === 'bounce' && isFromPerson(message)) return true;
    if (!haveSameAuthor(message, request, owner) || !speakerOf(message, owner)) return false;
    // A machine adds no postscripts: its newest notice is how things stand.
    if (!isFromPerson(message)) return !isFromPerson(request);
    return (isByModel && !isPostscript(message)) || (isAcknowledged === true && confirmsReceipt(message));
  });
}
