import { execute } from '../execute';
import type { Message } from '../gmail/mailbox';
import { MINUTE } from '../limits';
import { accessTokenFor, addOnId } from '../services/apps';
import type { AddOn, AddOnResult, FormInputs } from '../types';
import type { User } from '../user';
import { widgetsOf } from './card-service';
import type { Action, Card, CardResponse, NavigationStep, OnClick, TextButton } from './types';

interface Field {
  name: string;
  values: string[];
  /** Undefined for free text. */
  choices: string[] | undefined;
  onChange: Action | undefined;
}

/** Everything on the card that can be pressed. */
export function clickablesOf(card: Card): { text: string; onClick: OnClick }[] {
  const enabled = (...buttons: (TextButton | undefined)[]): TextButton[] =>
    buttons.flatMap((button) => (button && !button.disabled ? [button] : []));
  const inSections = widgetsOf(card).flatMap((widget) => {
    if (widget.type === 'textButton') return enabled(widget);
    if (widget.type === 'buttonSet') return enabled(...widget.buttons);
    if (widget.type !== 'decoratedText') return [];
    return [...enabled(widget.button), ...(widget.onClick ? [{ text: widget.text, onClick: widget.onClick }] : [])];
  });
  return [...inSections, ...enabled(card.fixedFooter?.primaryButton, card.fixedFooter?.secondaryButton)];
}

export function fieldsOf(card: Card): Field[] {
  return widgetsOf(card).flatMap((widget): Field[] => {
    if (widget.type === 'textInput') {
      return [{ name: widget.fieldName, values: [widget.value ?? ''], choices: undefined, onChange: widget.onChange }];
    }
    if (widget.type === 'selectionInput') {
      const choices = widget.items.map(({ value }) => value);
      const selected = widget.items.flatMap(({ value, selected }) => (selected ? [value] : []));
      const values = selected.length === 0 && widget.selectionType === 'DROPDOWN' ? choices.slice(0, 1) : selected;
      return [{ name: widget.fieldName, values, choices, onChange: widget.onChange }];
    }
    if (widget.type !== 'decoratedText' || !widget.switchControl) return [];
    const { fieldName, value = 'true', selected, onChange } = widget.switchControl;
    return [{ name: fieldName, values: selected ? [value] : [], choices: [value], onChange }];
  });
}

/** The form as Gmail submits it: empty fields are missing altogether. */
function submit(card: Card | undefined, inputs: FormInputs): [name: string, values: string[]][] {
  const fields = card ? fieldsOf(card) : [];
  const unknown = Object.keys(inputs).find((name) => !fields.some((field) => field.name === name));
  if (unknown) throw new Error(`The card has no field "${unknown}".`);
  return fields.flatMap(({ name, values: shown, choices }) => {
    const values = [inputs[name] ?? shown].flat().filter((value) => value !== '');
    const impossible = values.find((value) => choices && !choices.includes(value));
    if (impossible) throw new Error(`The field "${name}" does not offer "${impossible}".`);
    return values.length > 0 ? [[name, values]] : [];
  });
}

export interface Occasion {
  message: Pick<Message, 'id' | 'threadId' | 'labelIds'> | undefined;
  parameters: Record<string, string> | undefined;
  form: [name: string, values: string[]][];
}

/** The event that Gmail passes to an add-on's function, without the deprecated top-level fields. */
function addOnEvent(user: User, { message, parameters, form }: Occasion): object {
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
    switchTab(cards, messageId) {
      stack = [...cards];
      message = messageId ? user.mailbox.message(messageId) : undefined;
    },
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
