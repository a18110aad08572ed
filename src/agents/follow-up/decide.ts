import {
  type AgentContext,
  type Automation,
  arrivals,
  automationOf,
  type Change,
  draftHolder,
  type Effect,
  emailsOf,
  failedRecipients,
  followUpEnvelope,
  inOrderOfArrival,
  isMailroomMail,
  isOwnAddress,
  isOwnersLabelling,
  isWrittenByOwner,
  last,
  type Message,
  namesPerson,
  type Owner,
  organisationOf,
  outsiders,
  skip,
  type Thread,
  visibleTo,
} from '../../sdk';
import {
  AWAITING,
  dropWait,
  holdsNudge,
  isOverdue,
  keepWait,
  queueSent,
  type Wait,
  waitIn,
  withdrawNudge,
} from './waits';

// What has changed

/** What the ledger says about a thread. Changes from before the owner last added or removed the label do not count. */
export interface Update {
  thread: Thread;
  wait?: Wait;
  ownersChoice?: 'labelled' | 'unlabelled';
  /** Message ids. */
  sent: string[];
  received: string[];
  /** Every kind of change since that choice. */
  kinds: Change['kind'][];
}

export function updateOf(thread: Thread, context: AgentContext): Update {
  const wait = waitIn(thread, context);
  const isUnderWay = wait !== undefined || holdsNudge(thread);
  const choices = thread.changes.map((change, at) => {
    if (!isOwnersLabelling(change) || change.label !== AWAITING) return undefined;
    // A new message may bear its thread's label, which is not the owner asking anew.
    const cameWithMail = change.kind === 'labelled' && thread.changes[at - 1]?.kind === 'arrived';
    return cameWithMail && isUnderWay ? undefined : change.kind;
  });
  const lastChoice = choices.map(Boolean).lastIndexOf(true);
  const changes = thread.changes.slice(lastChoice + 1);
  return {
    thread,
    wait,
    ownersChoice: choices[lastChoice],
    sent: arrivals({ changes }, 'SENT'),
    received: arrivals({ changes }, 'INBOX'),
    kinds: changes.map(({ kind }) => kind),
  };
}

export function isWaiting({ thread, wait }: Update): boolean {
  return wait !== undefined || thread.labels.includes(AWAITING);
}

export function needsReading(update: Update): boolean {
  const { thread, ownersChoice, sent, kinds } = update;
  if (ownersChoice) return ownersChoice === 'labelled';
  if (holdsNudge(thread) && kinds.includes('draft-changed')) return true;
  return isWaiting(update) ? kinds.some((kind) => ['arrived', 'binned', 'due'].includes(kind)) : sent.length > 0;
}

/** Whether there is no point in reading the thread without the model. */
export function needsModel(update: Update, { may }: AgentContext): boolean {
  if (update.ownersChoice) return false;
  if (!isWaiting(update)) return update.sent.length > 0;
  return may.includes('draft') && update.kinds.every((kind) => kind === 'due');
}

// What to do about it

/** Automatic mail that is not the awaited answer, such as an absence notice, a help desk's receipt or a thumbs-up. */
const NO_ANSWER: (Automation | undefined)[] = [
  'auto-reply',
  'delivery-notice',
  'reaction',
  'notification',
  'newsletter',
];

/** The owner's message, which is to be judged or followed by a nudge. */
export interface SentMail {
  thread: Thread;
  message: Message;
  /** What went before it and belongs with it, oldest first. */
  earlier: Message[];
  /** It has been answered, or its thread is waiting already, so it starts no wait. */
  isForPromiseOnly?: boolean;
}

export interface Decision {
  effects: Effect[];
  toJudge?: SentMail;
  toNudge?: SentMail;
}

/** Someone who was only copied, and was neither spoken to nor works with those who were. */
function isBystander(email: string, { to, cc, text }: Message, owner: Owner): boolean {
  const asked = outsiders(to, owner);
  const copied = cc.find((address) => address.email === email);
  if (!copied || asked.length === 0 || emailsOf(asked).includes(email) || namesPerson(text, copied)) return false;
  const firm = organisationOf(email);
  return !firm || !asked.some((address) => organisationOf(address.email) === firm);
}

/** `messages` is the thread that the message stands in. */
function endsWait(message: Message, messages: Message[], owner: Owner): boolean {
  const automation = automationOf(message);
  if (isOwnAddress(message.from.email, owner) || NO_ANSWER.includes(automation)) return false;
  const asking = last(messages.slice(0, messages.indexOf(message)).filter((each) => canBeFollowedUp(each, owner)));
  if (!asking) return true;
  if (automation !== 'bounce') return !isBystander(message.from.email, asking, owner);

  // A bounce for one recipient leaves the others to answer. One for an address behind a recipient may mean any of them.
  const failed = failedRecipients(message);
  const named = emailsOf([...asking.to, ...asking.cc]);
  const isForNamed = failed.length > 0 && failed.every((email) => named.includes(email));
  return !isForNamed || emailsOf(outsiders(asking.to, owner)).every((email) => failed.includes(email));
}

/** Whether the owner wrote it themselves, to someone who could answer. */
function canBeFollowedUp(message: Message, owner: Owner): boolean {
  const isByHand = isWrittenByOwner(message, owner) && !isMailroomMail(message, owner) && !automationOf(message);
  return isByHand && !('refusal' in followUpEnvelope(message, owner));
}

function shareRecipient(one: Message, other: Message): boolean {
  return one.to.some(({ email }) => emailsOf([...other.to, ...other.cc]).includes(email));
}

/** Ends the wait. What the owner has sent since may start another, so it is looked at afresh. */
export function endWait(thread: Thread, reason: string, sentSince: string[] = []): Effect[] {
  return [dropWait(thread.id), ...withdrawNudge(thread, reason), ...queueSent(thread.id, sentSince)];
}

function startByHand({ thread, received }: Update, messages: Message[], context: AgentContext): Decision | undefined {
  const owner = context.mail.owner();
  if (messages.some((message) => received.includes(message.id) && endsWait(message, messages, owner))) return undefined;
  const about = last(messages.filter((message) => canBeFollowedUp(message, owner)));
  if (!about) return { effects: skip(thread, 'You sent nothing here that a nudge could follow.') };
  return { effects: [keepWait(thread.id, { about: about.id, since: context.now })] };
}

function considerSent({ thread, sent }: Update, messages: Message[], context: AgentContext): Decision {
  const owner = context.mail.owner();
  const installedAt = context.memory.installedAt();
  const wasDueAtInstall = ({ date }: Message): boolean => date < installedAt && isOverdue(date, installedAt, context);
  const unanswered = messages
    .slice(messages.map((message) => endsWait(message, messages, owner)).lastIndexOf(true) + 1)
    .filter((message) => sent.includes(message.id) && canBeFollowedUp(message, owner) && !wasDueAtInstall(message));
  const message = last(unanswered);
  const earlier = unanswered.filter((each) => message && each !== message && shareRecipient(each, message));
  return {
    effects: endWait(thread, 'The thread is no longer waiting.'),
    toJudge: message && { thread, message, earlier },
  };
}

function takeAnswer({ thread, wait, sent, received }: Update, messages: Message[], owner: Owner): Decision | undefined {
  const isNew = ({ id, date }: Message): boolean => received.includes(id) || (wait !== undefined && date > wait.since);
  const answer = last(messages.filter((message) => isNew(message) && endsWait(message, messages, owner)));
  if (!answer) return undefined;
  const reason = automationOf(answer) === 'bounce' ? 'Your mail bounced.' : 'The answer has come.';
  const sentSince = messages.slice(messages.indexOf(answer)).flatMap(({ id }) => (sent.includes(id) ? [id] : []));
  return {
    effects: [
      { kind: 'label', threadId: thread.id, add: [], remove: [AWAITING], reason },
      ...endWait(thread, reason, sentSince),
    ],
  };
}

function considerNudge(thread: Thread, wait: Wait, conversation: Message[], context: AgentContext): Decision {
  const decline = (why: string): Decision => ({ effects: [dropWait(thread.id), ...skip(thread, why)] });
  const owner = context.mail.owner();
  const messages = inOrderOfArrival(conversation, thread);
  const about = messages.find(({ id }) => id === wait.about);
  if (!about) return decline('The mail that a nudge would follow is gone.');

  // If the owner has written to the same people again, the wait starts anew from that message.
  const latest = last(messages.filter((each) => canBeFollowedUp(each, owner) && shareRecipient(about, each)));
  const wroteAgain = latest !== undefined && latest.date > wait.since;
  if (wroteAgain) return { effects: [keepWait(thread.id, { about: latest.id, since: latest.date })] };

  if (!isOverdue(wait.since, context.now, context)) return { effects: [] };
  if (!context.may.includes('draft')) return decline('A nudge is due, but drafting is switched off.');
  if (draftHolder(conversation, thread.draft) !== 'nobody') return decline('A nudge is due, but a draft is there.');

  // What the nudge's readers have not seen, such as a word aside to a colleague, stays out of its prompt.
  const readers = emailsOf([...about.to, ...about.cc]);
  const earlier = visibleTo(readers, messages.slice(0, messages.indexOf(about)), about);
  return { effects: [], toNudge: { thread, message: about, earlier } };
}

function keepWaiting({ thread, wait, sent }: Update, conversation: Message[], context: AgentContext): Decision {
  if (wait) return considerNudge(thread, wait, conversation, context);
  const wroteAgain = conversation.some((each) => sent.includes(each.id) && canBeFollowedUp(each, context.mail.owner()));
  if (wroteAgain) return { effects: withdrawNudge(thread, 'You have written again.') };
  const isGone = draftHolder(conversation, thread.draft) === 'nobody';
  return { effects: isGone ? withdrawNudge(thread, 'It was discarded.') : [] };
}

/** Gmail's own labels decide whether a thread is waiting, as the ledger may have forgotten it. */
export function decide(update: Update, conversation: Message[], context: AgentContext): Decision {
  const messages = inOrderOfArrival(conversation, update.thread);
  if (!messages.some(({ labels }) => labels.includes(AWAITING))) return considerSent(update, messages, context);
  return (
    (update.ownersChoice === 'labelled' ? startByHand(update, messages, context) : undefined) ??
    takeAnswer(update, messages, context.mail.owner()) ??
    keepWaiting(update, conversation, context)
  );
}
