// The Subscriptions card, and what its buttons do. Each acts on one sender, or on all that are ticked.

import {
  type ActionInput,
  type ActionResult,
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
  existing,
  fingerprint,
  formatDate,
  MailroomError,
  type Message,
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
  ruleFor,
  rulesIn,
  setRules,
  TREATMENTS,
  type Treatment,
} from './rules';
import {
  type RankedSender,
  rankSenders,
  rememberUnsubscribed,
  type Sender,
  sendersIn,
  type Unsubscribed,
  unsubscribedIn,
} from './senders';

const TITLES: Record<Treatment, string> = { mute: 'Mute', 'digest only': 'Digest only' };
const PROMISES: Record<Treatment, string> = {
  mute: 'Their bulk mail is archived, with no line in the digest.',
  'digest only': 'Their bulk mail is archived, and you read about it in the digest.',
};
const SAFEGUARDS = "A person's mail or a bill still gets through. Nothing is trashed.";

const tickOf = (source: string): string => `tick_${fingerprint(source)}`;

/** Without a source, they act on the ticked senders. */
function choices(source: string | undefined, canUnsubscribe: boolean): Widget {
  const [sources, suffix] = source === undefined ? [undefined, ' ticked'] : [{ sources: source }, ''];
  return buttons(
    button(`Digest only${suffix && `:${suffix}`}`, 'choose', { ...sources, treatment: 'digest only' }),
    button(`Mute${suffix}`, 'choose', { ...sources, treatment: 'mute' }),
    canUnsubscribe && button(`Unsubscribe${suffix}`, 'unsubscribe', sources),
  );
}

function describeRequest({ at, ignoredAt }: Unsubscribed, { timeZone }: { timeZone: string }): string {
  return `${ignoredAt ? 'Still writing, although you' : 'You'} asked to unsubscribe on ${formatDate(at, timeZone)}`;
}

function senderWidgets(sender: RankedSender, context: CardContext): Widget[] {
  const { source, name, hasAliases, count, opened, offerId } = sender;
  const request = unsubscribedIn(context).find((each) => each.source === source);
  const text = [
    bold(hasAliases ? `${name} and others` : name),
    name !== source && toned('quiet', source),
    `${counted(count, 'mail')}, ${opened > 0 ? opened : 'none'} opened`,
    request && toned(request.ignoredAt ? 'warning' : 'quiet', describeRequest(request, context)),
  ];
  return [{ kind: 'switch', name: tickOf(source), text, isOn: false }, choices(source, offerId !== undefined)];
}

const ruleRow = ({ source, treatment }: Rule): Widget =>
  row(source, { above: TITLES[treatment], button: button('Allow', 'allow', { sources: source }) });

function listCard(context: CardContext): Card {
  const rules = rulesIn(context);
  const ranked = rankSenders(
    sendersIn(context).filter(({ source }) => !ruleFor(source, rules)),
    context,
  );
  const intro = ranked.length > 0 ? 'Bulk senders, the most unopened mail first.' : 'No bulk sender is left to list.';
  return {
    title: 'Subscriptions',
    sections: [
      section(undefined, [
        aside(intro),
        ranked.length > 1 &&
          choices(
            undefined,
            ranked.some(({ offerId }) => offerId),
          ),
        ...ranked.flatMap((sender) => senderWidgets(sender, context)),
      ]),
      section('Your rules', rules.map(ruleRow), 3),
    ],
  };
}

function chosenSources({ parameters, form }: ActionInput, context: CardContext): string[] {
  const ticked = sendersIn(context).flatMap(({ source }) => (form[tickOf(source)] === 'true' ? [source] : []));
  const sources = parameters.sources?.split(' ') ?? ticked;
  if (sources.length === 0) throw new MailroomError('rejected', 'No sender is ticked. Tick one or more first.');
  return sources;
}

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
  const message = `${TITLES[treatment]} is set for ${namesOf(sources)}${archived}. Undo on the home card takes it back.`;
  const again = { sources: sources.join(' '), treatment, archive: 'yes' };
  const isLive = context.mode === 'live';
  return {
    effects: [setRules(sources, treatment, context), ...archiving],
    message,
    replace: true,
    card: {
      title: TITLES[treatment],
      sections: [
        section(undefined, [
          paragraph(isLive ? message : 'This is a dry run, so nothing was changed.'),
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

interface Offer {
  sender: Sender;
  message: Message | undefined;
  ways: ReturnType<typeof unsubscribeOffer>;
}

/** No link is stored, so the mail is looked at afresh. It may have gone to spam since. */
function offersOf(sources: string[], context: CardContext): Offer[] {
  const senders = sendersIn(context).filter(({ source }) => sources.includes(source));
  const messages = existing(context.mail.headers(senders.flatMap(({ offerId }) => offerId ?? [])));
  return senders.map((sender) => {
    const message = messages.find(({ id }) => id === sender.offerId);
    const refusal = 'Its newest mail offers no safe way to unsubscribe.';
    return { sender, message, ways: message ? unsubscribeOffer(message) : { refusal } };
  });
}

function offerWidgets({ sender: { source, name }, ways }: Offer, all: Offer[]): Widget[] {
  if ('refusal' in ways) return [row([bold(name), ways.refusal], { button: muteButton(source) })];
  const { page, mail } = ways;
  const others = all.flatMap(({ sender }) => (sender.source === source ? [] : [sender.source])).join(' ');
  const parameters = { sources: source, ...(others && { others }) };
  return [
    paragraph([bold(name), page && `Its page is on ${page.host}.`, mail && `It takes requests at ${mail.to}.`]),
    buttons(
      page && primary({ text: `Open ${page.host}`, url: page.url }),
      mail && button('Draft the request', 'draftRequest', parameters),
      button('Stay subscribed', 'stay', parameters),
    ),
  ];
}

function offersCard(offers: Offer[]): Card {
  const intro =
    'Nothing has been sent. Open the page, or send the draft. If mail still comes in two weeks, you are told.';
  const widgets = offers.flatMap((offer) => offerWidgets(offer, offers));
  return { title: 'Unsubscribe', sections: [section(undefined, [aside(intro), ...widgets])] };
}

/** After one sender is dealt with, the card goes on with the others. */
function remainingOffers({ parameters: { others } }: ActionInput, context: CardContext): ActionResult {
  return others ? { card: offersCard(offersOf(others.split(' '), context)), replace: true } : {};
}

/** Gmail does not tell an add-on that a link was opened, so the two weeks count from this press. */
const unsubscribe: AgentAction = (input, context) => {
  const offers = offersOf(chosenSources(input, context), context);
  const asked = offers.flatMap(({ sender: { source, name }, ways }) =>
    'refusal' in ways ? [] : [{ source, name, at: context.now }],
  );
  const earlier = unsubscribedIn(context).filter(({ source }) => !asked.some((each) => each.source === source));
  return { effects: [rememberUnsubscribed([...earlier, ...asked])], card: offersCard(offers) };
};

const draftRequest: AgentAction = (input, context) => {
  const [offer] = offersOf(chosenSources(input, context), context);
  if (!offer?.message || 'refusal' in offer.ways || !offer.ways.mail)
    return { problem: 'That mail is gone, or no longer safe to answer. Mute its sender instead.' };
  return {
    ...remainingOffers(input, context),
    effects: [{ kind: 'unsubscribe', original: offer.message, reason: 'You asked for it.' }],
    message: `The request to ${offer.ways.mail.to} is in your Drafts. Send it to unsubscribe.`,
  };
};

const stay: AgentAction = (input, context) => {
  const sources = chosenSources(input, context);
  const others = unsubscribedIn(context).filter(({ source }) => !sources.includes(source));
  return {
    ...remainingOffers(input, context),
    effects: [rememberUnsubscribed(others)],
    message: `You stay subscribed to ${namesOf(sources)}.`,
  };
};

export const actions = {
  list: readOnly((_input, context) => ({ card: listCard(context) })),
  choose,
  apply,
  allow,
  unsubscribe,
  draftRequest,
  stay,
};

/** Those who went on writing, and are not yet muted. */
export function ignoredRequests(context: AgentContext): Unsubscribed[] {
  return unsubscribedIn(context).filter(
    ({ source, ignoredAt }) => ignoredAt && ruleFor(source, rulesIn(context))?.treatment !== 'mute',
  );
}

export function homeSections(context: CardContext): Optional<Section>[] {
  if (context.mode === 'off') return [];
  const stillWriting = ignoredRequests(context).map((request) =>
    row([bold(request.name), describeRequest(request, context)], { button: muteButton(request.source) }),
  );
  return [
    sendersIn(context).length > 0 && { place: 'controls', widgets: [buttons(button('Subscriptions', 'list'))] },
    section('Still writing', stillWriting, 3),
  ];
}

export function threadSections({ id }: OpenThread, context: CardContext): Optional<Section>[] {
  const sender = sendersIn(context).find(({ source }) => fingerprint(source) === context.memory.note(id));
  if (!sender || context.mode === 'off') return [];
  return [section('Bulk mail', [aside(sender.source), choices(sender.source, sender.offerId !== undefined)])];
}
