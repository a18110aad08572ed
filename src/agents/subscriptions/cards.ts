// The Subscriptions card, and what its buttons do. Each acts on one sender, or on all that are ticked.

import {
  type ActionInput,
  type AgentAction,
  type AgentContext,
  aside,
  type Button,
  bold,
  button,
  buttons,
  type Card,
  type CardContext,
  counted,
  DAY,
  fingerprint,
  formatDate,
  MailroomError,
  type OpenThread,
  type Optional,
  paragraph,
  primary,
  readOnly,
  row,
  type Section,
  section,
  toned,
  unsubscribeOffer,
  type Widget,
} from '../../sdk';
import {
  bulkAmong,
  inboxThreadsOf,
  putAway,
  type Rule,
  rankUndecided,
  ruleFor,
  rulesIn,
  setRules,
  TREATMENTS,
  type Treatment,
} from './rules';
import {
  type Named,
  type RankedSender,
  rememberUnsubscribed,
  type Sender,
  sendersIn,
  type Unsubscribed,
  unsubscribedIn,
  withNames,
} from './senders';

const TITLES: Record<Treatment, string> = { mute: 'Mute', 'digest only': 'Digest only' };
const PROMISES: Record<Treatment, string> = {
  mute: 'Their bulk mail is archived, with no line in the digest.',
  'digest only': 'Their bulk mail is archived, and you read about it in the digest.',
};
const SAFEGUARDS = "A person's mail or a bill still gets through. Nothing is trashed.";

const tickOf = (key: string): string => `tick_${key}`;

/** Without a sender's key, they act on the ticked senders. */
function choices(key: string | undefined, canUnsubscribe = false): Widget {
  const [target, suffix] = key === undefined ? [undefined, ' ticked'] : [{ keys: key }, ''];
  return buttons(
    button(`Digest only${suffix && `:${suffix}`}`, 'choose', { ...target, treatment: 'digest only' }),
    button(`Mute${suffix}`, 'choose', { ...target, treatment: 'mute' }),
    canUnsubscribe && button(`Unsubscribe${suffix}`, 'unsubscribe', target),
  );
}

function describeRequest({ at, ignoredAt }: Unsubscribed, { timeZone }: { timeZone: string }): string {
  return `${ignoredAt ? 'Still writing, although you' : 'You'} asked to unsubscribe on ${formatDate(at, timeZone)}`;
}

function senderWidgets(sender: RankedSender, context: CardContext): Widget[] {
  const { key, source, name, count, opened, hasOffer } = sender;
  const request = unsubscribedIn(context).find((each) => each.key === key);
  const text = [
    bold(name),
    name !== source && toned('quiet', source),
    `${counted(count, 'mail')}, ${opened > 0 ? opened : 'none'} opened`,
    request && toned(request.ignoredAt ? 'warning' : 'quiet', describeRequest(request, context)),
  ];
  return [{ kind: 'switch', name: tickOf(key), text, isOn: false }, choices(key, hasOffer)];
}

const ruleRow = ({ source, treatment }: Rule): Widget =>
  row(source, { above: TITLES[treatment], button: button('Allow', 'allow', { sources: source }) });

function listCard(context: CardContext): Card {
  const rules = rulesIn(context);
  const ranked = rankUndecided(sendersIn(context), context);
  const intro =
    ranked.length > 0
      ? 'The most unopened mail first. Digest only and Mute both archive it; Mute also keeps it out of the digest.'
      : 'No bulk sender is left to list.';
  const canUnsubscribe = ranked.some(({ hasOffer }) => hasOffer);
  return {
    title: 'Subscriptions',
    sections: [
      section(undefined, [aside(intro)]),
      ...ranked.map((sender) => section(undefined, senderWidgets(sender, context))),
      ranked.length > 1 && {
        place: 'controls',
        title: 'For all that you have ticked',
        widgets: [choices(undefined, canUnsubscribe)],
      },
      section('Your rules', rules.map(ruleRow), 3),
    ],
  };
}

const sendersWith = (keys: string[], context: CardContext): Named<Sender>[] =>
  withNames(
    sendersIn(context).filter(({ key }) => keys.includes(key)),
    context,
  );

function chosenSenders({ parameters, form }: ActionInput, context: CardContext): Named<Sender>[] {
  const ticked = sendersIn(context).flatMap(({ key }) => (form[tickOf(key)] === 'true' ? [key] : []));
  const senders = sendersWith(parameters.keys?.split(' ') ?? ticked, context);
  if (senders.length > 0) return senders;
  const problem = parameters.keys
    ? "That sender's mail is gone. Refresh this card."
    : 'No sender is ticked. Tick one or more first.';
  throw new MailroomError('rejected', problem);
}

/** A button that already knows the senders' addresses passes them on. */
const chosenSources = (input: ActionInput, context: CardContext): string[] =>
  input.parameters.sources?.split(' ') ?? chosenSenders(input, context).map(({ source }) => source);

const treatmentIn = ({ parameters }: ActionInput): Treatment =>
  TREATMENTS.find((each) => each === parameters.treatment) ?? 'digest only';

const namesOf = (sources: string[]): string =>
  sources.length > 1 ? counted(sources.length, 'sender') : sources.join('');

/** The rule and the archiving are one step, so that one Undo takes back both. */
const apply: AgentAction = (input, context) => {
  const [sources, treatment] = [chosenSources(input, context), treatmentIn(input)];
  const { bulk, left } = bulkAmong(input.parameters.archive ? inboxThreadsOf(sources, context) : [], context);
  const archiving = bulk.flatMap(({ threadId, messageIds }) =>
    putAway({ threadId, messageIds }, context.matter(threadId)?.labels ?? [], treatment),
  );
  const archived = bulk.length > 0 ? `, and ${counted(bulk.length, 'thread')} archived` : '';
  const done = `${TITLES[treatment]} is set for ${namesOf(sources)}${archived}. Undo on the home card takes it back.`;
  const message = context.mode === 'dry-run' ? 'This is a dry run, so nothing was changed.' : done;
  const again = { sources: sources.join(' '), treatment, archive: 'yes' };
  return {
    // The engine lets a change of lessons alone through a dry run, as the owner's way to tune it.
    effects: context.mode === 'dry-run' ? archiving : [setRules(sources, treatment, context), ...archiving],
    message,
    replace: true,
    card: {
      title: TITLES[treatment],
      sections: [
        section(undefined, [
          paragraph(message),
          left > 0 && aside(`${counted(left, 'thread')} or more did not fit in one step.`),
          buttons(left > 0 && button('Archive more', 'apply', again), button('Subscriptions', 'list')),
        ]),
      ],
    },
  };
};

const choose = readOnly((input, context) => {
  const [sources, treatment] = [chosenSources(input, context), treatmentIn(input)];
  const waiting = inboxThreadsOf(sources, context).length;
  if (waiting === 0) return apply(input, context);
  const parameters = { sources: sources.join(' '), treatment };
  const widgets = [
    paragraph(sources.map(bold)),
    paragraph(`${PROMISES[treatment]} ${SAFEGUARDS}`),
    paragraph(`Your inbox has ${counted(waiting, 'thread')} of theirs. Archive the bulk mail among them too?`),
    buttons(
      primary(button(`${TITLES[treatment]} and archive`, 'apply', { ...parameters, archive: 'yes' })),
      button('From now on only', 'apply', parameters),
    ),
  ];
  return { card: { title: TITLES[treatment], sections: [section(undefined, widgets)] } };
});

const allow: AgentAction = (input, context) => {
  const sources = chosenSources(input, context);
  return {
    effects: [setRules(sources, undefined, context)],
    replace: true,
    report: ({ obstacle }, after) => {
      const isKept = rulesIn(after).some(({ source }) => sources.includes(source));
      const refusal = 'The rule could not be removed. Delete its line in agents/subscriptions/memory.md.';
      if (isKept) return { problem: obstacle ?? refusal };
      return { message: `Mail from ${namesOf(sources)} reaches the inbox again.`, card: listCard(after) };
    },
  };
};

// Unsubscribing. Mailroom never calls the sender: the owner opens the page, or sends the draft.

const muteButton = (source: string): Button => button('Mute', 'choose', { sources: source, treatment: 'mute' });

/** No link is stored, so the mail is looked at afresh. It may have gone to spam since. */
function waysToLeave({ hasOffer, message }: Named<Sender>): ReturnType<typeof unsubscribeOffer> {
  return hasOffer ? unsubscribeOffer(message) : { refusal: 'Its newest mail offers no safe way to unsubscribe.' };
}

function offerWidgets(sender: Named<Sender>, all: Sender[]): Widget[] {
  const { key, source, name } = sender;
  const ways = waysToLeave(sender);
  if ('refusal' in ways) return [row([bold(name), ways.refusal], { button: muteButton(source) })];
  const { page, mail } = ways;
  const others = all.flatMap((other) => (other.key === key ? [] : [other.key])).join(' ');
  const parameters = { keys: key, ...(others && { others }) };
  return [
    paragraph([bold(name), page && `Its page is on ${page.host}.`, mail && `It takes requests at ${mail.to}.`]),
    buttons(
      page && primary({ text: `Open ${page.host}`, url: page.url }),
      mail && button('Draft the request', 'draftRequest', parameters),
      button('Stay subscribed', 'stay', parameters),
    ),
  ];
}

function offersCard(senders: Named<Sender>[]): Card {
  const intro =
    'Nothing has been sent. Open the page, or send the draft. If mail still comes in two weeks, you are told.';
  const widgets = senders.flatMap((sender) => offerWidgets(sender, senders));
  return { title: 'Unsubscribe', sections: [section(undefined, [aside(intro), ...widgets])] };
}

/** After one sender is dealt with, the card goes on with the others. Its buttons go, so none is pressed twice. */
function nextCard({ parameters: { others } }: ActionInput, context: CardContext): Card {
  return others ? offersCard(sendersWith(others.split(' '), context)) : listCard(context);
}

/** Gmail does not tell an add-on that a link was opened, so the two weeks count from this press. */
const unsubscribe: AgentAction = (input, context) => {
  const senders = chosenSenders(input, context);
  const asked = senders
    .filter((sender) => !('refusal' in waysToLeave(sender)))
    .map(({ key, messageId }) => ({ key, messageId, at: context.now }));
  const earlier = unsubscribedIn(context).filter(({ key }) => !asked.some((each) => each.key === key));
  return { effects: [rememberUnsubscribed([...earlier, ...asked])], card: offersCard(senders) };
};

const draftRequest: AgentAction = (input, context) => {
  const [sender] = chosenSenders(input, context);
  const ways = sender && waysToLeave(sender);
  if (!ways || 'refusal' in ways || !ways.mail)
    return { problem: 'Its newest mail names no safe address to write to. Mute the sender instead.' };
  return {
    effects: [{ kind: 'unsubscribe', original: sender.message, reason: 'You asked for it.' }],
    message: `The request to ${ways.mail.to} is in your Drafts. Send it to unsubscribe.`,
    card: nextCard(input, context),
    replace: true,
  };
};

const stay: AgentAction = (input, context) => ({
  effects: [rememberUnsubscribed(unsubscribedIn(context).filter(({ key }) => key !== input.parameters.keys))],
  replace: true,
  report: ({ obstacle }, after) => ({
    message: 'You stay subscribed.',
    problem: obstacle,
    card: nextCard(input, after),
  }),
});

export const actions = {
  list: readOnly((_input, context) => ({ card: listCard(context) })),
  choose,
  apply,
  allow,
  unsubscribe,
  draftRequest,
  stay,
};

/** Those who were found to go on writing after that time, and are not yet muted. Each costs a request for its name. */
export function ignoredRequests(context: AgentContext, since: number, most = Infinity): Named<Unsubscribed>[] {
  const ignored = unsubscribedIn(context).filter(({ ignoredAt = 0 }) => ignoredAt > since);
  // The rules may be in Drive, which the home card otherwise never reads.
  const rules = ignored.length > 0 ? rulesIn(context) : [];
  const muted = rules.filter(({ treatment }) => treatment === 'mute').map(({ source }) => fingerprint(source));
  const newest = ignored.filter(({ key }) => !muted.includes(key)).slice(-most);
  return withNames(newest, context).filter(({ source }) => ruleFor(source, rules)?.treatment !== 'mute');
}

/** After this, only the Subscriptions card still says so. */
const SHOWN_AT_HOME = 30 * DAY;
const MOST_AT_HOME = 3;

export function homeSections(context: CardContext): Optional<Section>[] {
  if (context.mode === 'off') return [];
  const stillWriting = ignoredRequests(context, context.now - SHOWN_AT_HOME, MOST_AT_HOME).map((request) =>
    row([bold(request.name), describeRequest(request, context)], { button: muteButton(request.source) }),
  );
  return [
    sendersIn(context).length > 0 && { place: 'controls', widgets: [buttons(button('Subscriptions', 'list'))] },
    section('Still writing', stillWriting),
  ];
}

export function threadSections({ id }: OpenThread, context: CardContext): Optional<Section>[] {
  const sender = sendersIn(context).find(({ key }) => key === context.memory.note(id));
  if (!sender || context.mode === 'off') return [];
  return [section('Bulk mail from this sender', [choices(sender.key, sender.hasOffer)])];
}
