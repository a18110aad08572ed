import {
  agentSwitches,
  button,
  buttons,
  choice,
  defineAgent,
  defineConfig,
  defineEffect,
  field,
  MailroomError,
  optional,
  paragraph,
  readOnly,
  row,
  type Section,
  section,
  success,
  wholeNumber,
} from '../../src/sdk';

// Two agents as a package might bring them. agent-cards.test.ts builds them into a bundle.

const idle = { watches: [], onLabel: () => [], postLabel: () => [] };

const mailOf = (text = '') => ({ kind: 'send', subject: 'Your trip', text, reason: 'You asked.' }) as const;

declare module '../../src/core/effects' {
  interface EffectKinds {
    ring: { kind: 'ring'; reason: string };
  }
}

const room = optional('BELL_ROOM', 'a name', (text) => text, 'Where the bell rings.');

const bell = defineEffect({
  kind: 'ring',
  settings: [room],
  delivery: 'repeatable',
  describe: () => 'rang the bell',
  prepare: () => ({}),
  write: (intents) => intents.map(() => success(true)),
});

const trips = defineAgent({
  ...idle,
  id: 'trips',
  name: 'Trips',
  settings: agentSwitches('TRIPS'),
  labels: [{ name: 'trip' }],
  may: ['label', 'report', 'ring'],
  cards: {
    home: ({ memory }) => [
      {
        place: 'top',
        title: '<h1>Trips</h1>',
        widgets: [
          paragraph(`Next: ${memory.recall('place') ?? 'nowhere'}`),
          field('place', { title: 'Where to?' }),
          buttons(
            button('Keep', 'keep'),
            button('Look up', 'lookUp'),
            button('Mail now', 'mail', { place: 'Oslo' }),
            button('Mail later', 'mailLater', { action: 'mail' }),
            button('Fail later', 'mailLater', { action: 'fail' }),
            button('Ring', 'ring'),
            button('List', 'list'),
            button('Leave', 'remove'),
          ),
        ],
      },
    ],
    thread: ({ id }) => [
      section('Trip', [
        row('This thread', { threadId: id }),
        field('instruction', { title: 'A note on the trip' }),
        buttons(
          button('Echo', 'echo'),
          button('It is a trip', 'file', { threadId: id, label: 'trip' }),
          button('It is a task', 'file', { threadId: id, label: 'todo' }),
        ),
      ]),
    ],
  },
  actions: {
    keep: ({ form: { place } }) => {
      if (place === 'Atlantis') throw new MailroomError('not-found', 'There is no such place.');
      return { effects: [{ kind: 'remember', key: 'place', value: place }], message: 'Kept.' };
    },
    lookUp: readOnly(({ form: { place } }) => ({
      card: {
        title: 'Found',
        sections: [section(undefined, [paragraph(`${place}`), buttons(button('Keep', 'keep'))])],
      },
    })),
    list: () => ({
      effects: [mailOf('The list')],
      card: {
        title: 'Stops',
        sections: [
          ...Array.from({ length: 100 }, (_, index) =>
            section(undefined, [
              { kind: 'switch', name: `stop${index}`, text: `Stop ${index} ${'🚉'.repeat(600)}`, isOn: false },
              buttons(button(`Visit ${index}`, 'echo')),
            ]),
          ),
          { place: 'controls', widgets: [buttons(button('Echo', 'echo'))] },
        ],
      },
    }),
    echo: readOnly(({ form }) => ({ message: JSON.stringify(form) })),
    file: ({ parameters: { threadId = '', label = '' } }) => ({
      relabel: { threadId, add: [label], remove: [] },
      message: 'Filed.',
    }),
    mail: ({ parameters }) => ({ effects: [mailOf(parameters.place)], message: 'Sent.' }),
    mailLater: readOnly(({ parameters: { action = '' } }) => ({
      later: { action, parameters: { place: 'Lima' } },
      message: 'The next run mails it.',
    })),
    ring: () => ({ effects: [{ kind: 'ring', reason: 'You asked.' }] }),
    fail: () => {
      throw new Error('No timetable.');
    },
  },
});

const FLAWS = {
  none: () => [],
  throws: () => {
    throw new Error('Out of ink.');
  },
  forbidden_link: () => [section('Links', [buttons({ text: 'Away', url: 'javascript:alert(1)' })])],
  same_field_twice: () => [section('Fields', [field('a', { title: 'A' }), field('a', { title: 'A' })])],
  no_list: () => ({}) as Section[],
  empty: () => [section('Nothing', [paragraph(''), buttons(false)])],
  long: () => Array.from({ length: 150 }, (_, index) => section(undefined, [row(`Line ${index}`)])),
} satisfies Record<string, () => Section[]>;

const flaw = choice('FLAWED_FLAW', Object.keys(FLAWS) as (keyof typeof FLAWS)[], 'none', 'What is wrong.');

const maxAge = wholeNumber('FLAWED_MAX_AGE_DAYS', 7, [1, 99], 'Older mail is left alone.');
const dials = Array.from({ length: 120 }, (_, index) => [
  `dial${index}`,
  wholeNumber(`FLAWED_DIAL_${index}`, 0, [0, 9], 'A dial.'),
]);

const flawed = defineAgent({
  ...idle,
  id: 'flawed',
  name: 'Flawed',
  order: 1,
  settings: { ...agentSwitches('FLAWED'), flaw, maxAge, ...Object.fromEntries(dials) } as ReturnType<
    typeof agentSwitches
  >,
  may: [],
  cards: {
    home: ({ settings }) => FLAWS[settings.get(flaw)](),
    thread: (_, { settings }) => FLAWS[settings.get(flaw)](),
  },
  check: ({ settings }) => {
    if (settings.get(flaw) === 'throws') throw new Error('Out of paper.');
    const finding = { level: 'problem', subject: 'Flaws', message: 'Too long.', setting: flaw.name } as const;
    return settings.get(flaw) === 'long' ? [{ ...finding, consequence: 'It is cut.' }] : [];
  },
});

export default defineConfig({ agents: [trips, flawed], effects: [bell] });
