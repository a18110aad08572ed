import { matchesPrefix } from '../deployment';
import { NotModelled, ServiceException } from '../errors';
import { enumeration, type Running } from '../running';
import type { Card, Widget } from './types';

const ALLOWED_TAGS = ['b', 'i', 'u', 's', 'font', 'a', 'time', 'br'];

/** Google drops other tags without a word. Here they fail, because one usually means that text was not escaped. */
function checkedHtml(value: unknown): string {
  const html = checkedText(value);
  for (const [, tag = ''] of html.matchAll(/<\/?([a-z][^\s/>]*)/gi)) {
    if (!ALLOWED_TAGS.includes(tag.toLowerCase())) throw new NotModelled(`the tag <${tag}> in a card's text`);
  }
  return html;
}

function checkedText(value: unknown): string {
  if (typeof value !== 'string') throw mismatch(value);
  return value;
}

function checkedFlag(value: unknown): boolean {
  if (typeof value !== 'boolean') throw mismatch(value);
  return value;
}

function checkedCount(value: unknown): number {
  if (!Number.isInteger(value)) throw mismatch(value);
  return value as number;
}

function checkedParameters(value: unknown): Record<string, string> {
  if (typeof value !== 'object' || value === null) throw mismatch(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, checkedText(item)]));
}

function checkedImageUrl(value: unknown): string {
  const url = checkedText(value);
  if (!/^(https:\/\/|data:image\/)/.test(url) || /\.svg(\?|$)|^data:image\/svg/i.test(url)) {
    throw new ServiceException(`An image must come over HTTPS and not be SVG: ${url}`);
  }
  return url;
}

function checkedLink(value: unknown, prefixes: string[]): string {
  const url = checkedText(value);
  if (prefixes.some((prefix) => prefix === '*' || matchesPrefix(url, prefix))) return url;
  throw new ServiceException(`The URL is not in the manifest's openLinkUrlPrefixes: ${url}`);
}

function mismatch(value: unknown): Error {
  const type = value === null ? 'null' : typeof value;
  return new ServiceException(`The parameters (${type}) don't match the method signature in CardService.`);
}

export type Data = Record<string, unknown>;

export type Setter = (data: Data, ...values: unknown[]) => void;

export interface BuilderSpec {
  initial?: Data;
  methods: Record<string, Setter>;
  required?: string[];
  /** Returns what is wrong with the finished object, if anything. */
  check?: (data: Data) => string | undefined;
  /** The kind of object that `build()` gives, for builders that have it. */
  builds?: string;
}

const states = new WeakMap<object, { kind: string; spec: BuilderSpec; data: Data }>();

export function newBuilder(running: Running, kind: string, spec: BuilderSpec): object {
  const data = structuredClone(spec.initial ?? {});
  const members: Data = {};
  const builder = running.expose(kind, members);
  for (const [name, setter] of Object.entries(spec.methods)) {
    members[name] = (...values: unknown[]): object => {
      setter(data, ...values);
      return builder;
    };
  }
  const { builds } = spec;
  if (builds) members.build = (): object => finishedObject(running, builds, finish(builder, [kind]));
  states.set(builder, { kind, spec, data });
  return builder;
}

function finishedObject(running: Running, kind: string, data: Data): object {
  const finished = running.expose(kind, { toJSON: () => data, printJson: () => JSON.stringify(data) });
  states.set(finished, { kind, spec: { methods: {} }, data });
  return finished;
}

/** Checks a builder and copies its data. As at Google, changing it afterwards does not change the copy. */
function finish(value: unknown, kinds: string[]): Data {
  const state = states.get(Object(value));
  if (!state || !kinds.includes(state.kind)) throw mismatch(value);
  const { kind, spec, data } = state;
  const missing = spec.required?.find((field) => data[field] === undefined || data[field] === '');
  const problem = missing ? `${missing} is required` : spec.check?.(data);
  if (problem) throw new ServiceException(`Invalid ${kind}: ${problem}.`);
  return JSON.parse(JSON.stringify(data));
}

export const set =
  (field: string, read: (value: unknown) => unknown): Setter =>
  (data, value) => {
    data[field] = read(value);
  };

const append =
  (field: string, read: (...values: unknown[]) => unknown): Setter =>
  (data, ...values) => {
    (data[field] as unknown[]).push(read(...values));
  };

export const builtBy =
  (...kinds: string[]): ((value: unknown) => Data) =>
  (value) =>
    finish(value, kinds);

const MAX_SECTIONS = 100;
const MAX_WIDGETS = 100;
const WIDGETS = ['TextParagraph', 'DecoratedText', 'TextInput', 'SelectionInput', 'TextButton', 'ButtonSet', 'Divider'];

const ENUMS = {
  ComposedEmailType: 'REPLY_AS_DRAFT STANDALONE_DRAFT',
  Icon:
    'NONE AIRPLANE BOOKMARK BUS CAR CLOCK CONFIRMATION_NUMBER_ICON DOLLAR DESCRIPTION EMAIL EVENT_PERFORMER ' +
    'EVENT_SEAT FLIGHT_ARRIVAL FLIGHT_DEPARTURE HOTEL HOTEL_ROOM_TYPE INVITE MAP_PIN MEMBERSHIP MULTIPLE_PEOPLE ' +
    'OFFER PERSON PHONE RESTAURANT_ICON SHOPPING_CART STAR STORE TICKET TRAIN VIDEO_CAMERA VIDEO_PLAY',
  ImageStyle: 'SQUARE CIRCLE',
  LoadIndicator: 'SPINNER NONE',
  OnClose: 'NOTHING RELOAD RELOAD_ADD_ON',
  OpenAs: 'FULL_SIZE OVERLAY',
  SelectionInputType: 'CHECK_BOX RADIO_BUTTON DROPDOWN SWITCH',
  SwitchControlType: 'SWITCH CHECK_BOX',
  TextButtonStyle: 'TEXT OUTLINED FILLED FILLED_TONAL BORDERLESS',
};

const memberOf =
  (name: keyof typeof ENUMS): ((value: unknown) => unknown) =>
  (value) => {
    if (!ENUMS[name].split(' ').includes(checkedText(value))) throw mismatch(value);
    return value;
  };

const text = (field: string): Setter => set(field, checkedText);
const html = (field: string): Setter => set(field, checkedHtml);
const flag = (field: string): Setter => set(field, checkedFlag);
const runs = (kind: string): Setter => set('onClick', (action) => ({ kind, action: finish(action, ['Action']) }));
const step = (kind: string, read: (value: unknown) => Data = () => ({})): Setter =>
  append('steps', (value) => ({ kind, ...read(value) }));
const withCard = (card: unknown): Data => ({ card: finish(card, ['Card']) });

const clickable: Record<string, Setter> = {
  setOnClickAction: runs('action'),
  setOnClickOpenLinkAction: runs('openLinkAction'),
  setOpenLink: set('onClick', (link) => ({ kind: 'link', link: finish(link, ['OpenLink']) })),
  setAuthorizationAction: set('onClick', (action) => ({
    kind: 'authorize',
    ...finish(action, ['AuthorizationAction']),
  })),
  setComposeAction(data, action, emailType) {
    memberOf('ComposedEmailType')(emailType);
    runs('compose')(data, action);
  },
};
const field = { setFieldName: text('fieldName'), setOnChangeAction: set('onChange', builtBy('Action')) };

export const widgetsOf = (card: Card): Widget[] => card.sections.flatMap(({ widgets }) => widgets);

function cardProblem(card: Card): string | undefined {
  const widgets = widgetsOf(card);
  const names = widgets.flatMap((widget) => {
    const input = widget.type === 'decoratedText' ? widget.switchControl : widget;
    return input && 'fieldName' in input ? [input.fieldName] : [];
  });
  if (card.sections.length > MAX_SECTIONS) return `it has more than ${MAX_SECTIONS} sections`;
  if (widgets.length > MAX_WIDGETS) return `it has more than ${MAX_WIDGETS} widgets`;
  if (!card.header && widgets.length === 0) return 'it is empty';
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  return repeated && `two fields are named ${repeated}`;
}

const needsOne =
  (list: string): BuilderSpec['check'] =>
  (data) =>
    (data[list] as unknown[]).length === 0 ? `it has no ${list}` : undefined;

/** By the name after `CardService.new`. Those that depend on the deployment are in card-service.ts. */
const SPECS: Record<string, BuilderSpec> = {
  CardBuilder: {
    initial: { type: 'card', sections: [] },
    methods: {
      setName: text('name'),
      setHeader: set('header', builtBy('CardHeader')),
      addSection: append('sections', builtBy('CardSection')),
      setFixedFooter: set('fixedFooter', builtBy('FixedFooter')),
    },
    check: (data) => cardProblem(data as unknown as Card),
    builds: 'Card',
  },
  CardHeader: {
    methods: {
      setTitle: text('title'),
      setSubtitle: text('subtitle'),
      setImageUrl: set('imageUrl', checkedImageUrl),
      setImageStyle: set('imageStyle', memberOf('ImageStyle')),
      setImageAltText: text('imageAltText'),
    },
    required: ['title'],
  },
  CardSection: {
    initial: { widgets: [] },
    methods: {
      setHeader: html('header'),
      setCollapsible: flag('collapsible'),
      setNumUncollapsibleWidgets: set('numUncollapsibleWidgets', checkedCount),
      addWidget: append('widgets', builtBy(...WIDGETS)),
    },
    check: needsOne('widgets'),
  },
  FixedFooter: {
    methods: {
      setPrimaryButton: set('primaryButton', builtBy('TextButton')),
      setSecondaryButton: set('secondaryButton', builtBy('TextButton')),
    },
    required: ['primaryButton'],
  },
  TextParagraph: {
    initial: { type: 'textParagraph' },
    methods: { setText: html('text'), setMaxLines: set('maxLines', checkedCount) },
    required: ['text'],
  },
  DecoratedText: {
    initial: { type: 'decoratedText' },
    methods: {
      ...clickable,
      setText: html('text'),
      setTopLabel: text('topLabel'),
      setBottomLabel: text('bottomLabel'),
      setWrapText: flag('wrapText'),
      setStartIcon: set('startIcon', builtBy('IconImage')),
      setEndIcon: set('endIcon', builtBy('IconImage')),
      setButton: set('button', builtBy('TextButton')),
      setSwitchControl: set('switchControl', builtBy('Switch')),
    },
    required: ['text'],
  },
  IconImage: {
    methods: {
      setIcon: set('icon', memberOf('Icon')),
      setMaterialIcon: set('materialIcon', builtBy('MaterialIcon')),
      setIconUrl: set('iconUrl', checkedImageUrl),
      setAltText: text('altText'),
    },
  },
  MaterialIcon: { methods: { setName: text('name') }, required: ['name'] },
  Switch: {
    methods: {
      ...field,
      setValue: text('value'),
      setSelected: flag('selected'),
      setControlType: set('controlType', memberOf('SwitchControlType')),
    },
    required: ['fieldName'],
  },
  TextInput: {
    initial: { type: 'textInput' },
    methods: {
      ...field,
      setTitle: text('title'),
      setHint: text('hint'),
      setValue: text('value'),
      setMultiline: flag('multiline'),
    },
    required: ['fieldName'],
    check: ({ title, hint }) => (title || hint ? undefined : 'it needs a title or a hint'),
  },
  SelectionInput: {
    initial: { type: 'selectionInput', items: [] },
    methods: {
      ...field,
      setTitle: text('title'),
      setType: set('selectionType', memberOf('SelectionInputType')),
      addItem: append('items', (label, value, selected) => ({
        text: String(label),
        value: String(value),
        selected: checkedFlag(selected),
      })),
    },
    required: ['fieldName'],
    check: needsOne('items'),
  },
  TextButton: {
    initial: { type: 'textButton' },
    methods: {
      ...clickable,
      setText: text('text'),
      setAltText: text('altText'),
      setTextButtonStyle: set('style', memberOf('TextButtonStyle')),
      setBackgroundColor: text('backgroundColor'),
      setDisabled: flag('disabled'),
    },
    required: ['text', 'onClick'],
  },
  ButtonSet: {
    initial: { type: 'buttonSet', buttons: [] },
    methods: { addButton: append('buttons', builtBy('TextButton')) },
    check: needsOne('buttons'),
  },
  Divider: { initial: { type: 'divider' }, methods: {} },
  AuthorizationAction: { methods: { setAuthorizationUrl: text('url') }, required: ['url'] },
  Notification: { methods: { setText: text('text') }, required: ['text'] },
  Navigation: {
    initial: { steps: [] },
    methods: {
      pushCard: step('push', withCard),
      updateCard: step('update', withCard),
      popCard: step('pop'),
      popToRoot: step('popToRoot'),
      popToNamedCard: step('popToNamed', (name) => ({ name: checkedText(name) })),
    },
  },
  ActionResponseBuilder: {
    initial: { type: 'actionResponse' },
    methods: {
      setNavigation: set('navigation', builtBy('Navigation')),
      setNotification: set('notification', builtBy('Notification')),
      setOpenLink: set('openLink', builtBy('OpenLink')),
      setStateChanged: flag('stateChanged'),
    },
    builds: 'ActionResponse',
  },
  UniversalActionResponseBuilder: {
    initial: { type: 'universalActionResponse' },
    methods: {
      displayAddOnCards: set('cards', (cards) => {
        if (!Array.isArray(cards)) throw mismatch(cards);
        return cards.map(builtBy('Card'));
      }),
      setOpenLink: set('openLink', builtBy('OpenLink')),
    },
    builds: 'UniversalActionResponse',
  },
  ComposeActionResponseBuilder: {
    initial: { type: 'composeActionResponse' },
    methods: {
      setGmailDraft: set('draft', (draft) => {
        if (!('getMessageId' in Object(draft))) throw mismatch(draft);
        return { id: (draft as { getId(): string }).getId() };
      }),
    },
    required: ['draft'],
    builds: 'ComposeActionResponse',
  },
};

export function cardService(running: Running, functionExists: (name: string) => boolean): object {
  const linkPrefixes = running.user.deployment.manifest.addOns?.common?.openLinkUrlPrefixes ?? [];
  const specs: Record<string, BuilderSpec> = {
    ...SPECS,
    Action: {
      initial: { parameters: {} },
      methods: {
        setFunctionName: set('functionName', checkedText),
        setParameters: set('parameters', checkedParameters),
        setLoadIndicator: set('loadIndicator', memberOf('LoadIndicator')),
      },
      required: ['functionName'],
      check: ({ functionName }) =>
        functionExists(String(functionName)) ? undefined : `the script has no function ${functionName}`,
    },
    OpenLink: {
      methods: {
        setUrl: set('url', (url) => checkedLink(url, linkPrefixes)),
        setOpenAs: set('openAs', memberOf('OpenAs')),
        setOnClose: set('onClose', memberOf('OnClose')),
      },
      required: ['url'],
    },
  };
  const members: Record<string, unknown> = {};
  for (const [name, values] of Object.entries(ENUMS)) members[name] = enumeration(running, name, values);
  for (const [kind, spec] of Object.entries(specs)) {
    members[`new${kind}`] = (): object => newBuilder(running, kind, spec);
  }
  return running.expose('CardService', members);
}
