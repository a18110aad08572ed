import { execute } from '../execute';
import type { AddOn, AddOnResult, FormInputs } from '../types';
import type { User } from '../user';
import { clickablesOf, fieldsOf, submit } from './controls';
import { addOnEvent, type Occasion } from './event';
import type { Action, Card, CardResponse, NavigationStep, OnClick } from './types';

type Returned = Card | Card[] | CardResponse | undefined | null;

/** What each kind of callback may return. */
const RETURNS = {
  open: ['card', 'cards'],
  action: ['actionResponse', 'card', 'nothing'],
  openLinkAction: ['actionResponse'],
  compose: ['composeActionResponse'],
  universal: ['universalActionResponse'],
};

export function createAddOn(user: User): AddOn {
  const { common, gmail } = user.deployment.manifest.addOns ?? {};
  let stack: Card[] = [];
  let message: Occasion['message'];

  const unchanged = (): AddOnResult => ({ card: stack.at(-1), execution: undefined });

  function call(kind: keyof typeof RETURNS, action: Partial<Action>, form: Occasion['form'] = []): AddOnResult {
    if (!action.functionName) throw new Error('The manifest names no function for this.');
    const argument = addOnEvent(user, { message, parameters: action.parameters, form });
    const execution = execute(user, action.functionName, { as: 'add-on', argument });
    const returned = execution.value as Returned;
    if (!execution.error && !RETURNS[kind].includes(typeOf(returned))) {
      const problem = `${action.functionName} returned a value that the add-on platform cannot use here.`;
      execution.error = { name: 'Error', message: problem };
    }
    const effects = execution.error || !returned ? {} : show(returned);
    return { ...effects, card: stack.at(-1), execution };
  }

  function show(returned: NonNullable<Returned>): Partial<AddOnResult> {
    if (Array.isArray(returned) || returned.type === 'card') {
      stack = stack.concat(returned);
      return {};
    }
    if (returned.type === 'composeActionResponse') return { openedDraftId: returned.draft.id };
    if (returned.type === 'universalActionResponse') {
      stack = stack.concat(returned.cards ?? []);
      return { openedUrl: returned.openLink?.url };
    }
    stack = (returned.navigation?.steps ?? []).reduce(navigate, stack);
    return { notification: returned.notification?.text, openedUrl: returned.openLink?.url };
  }

  function open(functionName: string | undefined, about: Occasion['message']): AddOnResult {
    stack = [];
    message = about;
    return call('open', { functionName });
  }

  function click(onClick: OnClick, inputs: FormInputs = {}): AddOnResult {
    if (onClick.kind === 'link') return { ...unchanged(), openedUrl: onClick.link.url };
    if (onClick.kind === 'authorize') return { ...unchanged(), openedUrl: onClick.url };
    if (onClick.kind === 'compose' && !user.grant.hasAny(['gmail.addons.current.action.compose'])) {
      throw new Error('A compose action needs the scope gmail.addons.current.action.compose.');
    }
    return call(onClick.kind, onClick.action, submit(stack.at(-1), inputs));
  }

  function showing(): Card {
    const card = stack.at(-1);
    if (!card) throw new Error('No card is showing.');
    return card;
  }

  return {
    openHome: () => open((gmail?.homepageTrigger ?? common?.homepageTrigger)?.runFunction, undefined),
    openMessage: (id) => open(gmail?.contextualTriggers?.[0]?.onTriggerFunction, user.mailbox.message(id)),
    click,
    press(text, inputs) {
      const clickables = clickablesOf(showing());
      const target = clickables.find((clickable) => clickable.text === text);
      if (target) return click(target.onClick, inputs);
      throw new Error(`The card has no button "${text}", only: ${clickables.map((each) => each.text).join(', ')}.`);
    },
    change(fieldName, inputs) {
      const action = fieldsOf(showing()).find(({ name }) => name === fieldName)?.onChange;
      if (!action) throw new Error(`The card has no field "${fieldName}" with a change action.`);
      return click({ kind: 'action', action }, inputs);
    },
    menu: () => common?.universalActions?.map(({ label }) => label) ?? [],
    choose(label) {
      const item = common?.universalActions?.find((action) => action.label === label);
      if (item?.openLink) return { ...unchanged(), openedUrl: item.openLink };
      return call('universal', { functionName: item?.runFunction });
    },
    back() {
      stack = navigate(stack, { kind: 'pop' });
      return unchanged();
    },
    cards: () => [...stack],
  };
}

function typeOf(returned: Returned): string {
  if (!Array.isArray(returned)) return returned?.type ?? (returned ? 'unknown' : 'nothing');
  return returned.every((item) => item?.type === 'card') ? 'cards' : 'unknown';
}

/** The root card is never popped. */
function navigate(stack: Card[], step: NavigationStep): Card[] {
  switch (step.kind) {
    case 'push':
      return [...stack, step.card];
    case 'update':
      return [...stack.slice(0, -1), step.card];
    case 'pop':
      return stack.slice(0, Math.max(1, stack.length - 1));
    case 'popToRoot':
      return stack.slice(0, 1);
    case 'popToNamed':
      return stack.slice(0, stack.findLastIndex(({ name }) => name === step.name) + 1 || stack.length);
  }
}
