import type { FirstChoices } from '../desk';
import type { Form } from '../request';
import type { Outcome, WelcomeView } from '../views';
import {
  aside,
  bold,
  button,
  buttons,
  type Card,
  card,
  choiceField,
  consentButton,
  filled,
  type Perhaps,
  paragraph,
  type Section,
  section,
  setback,
  textField,
  toned,
} from '../widgets';

const AS_SET_UP = 'as-set-up';

const PROVIDERS: [string, string][] = [
  ['gemini', 'Gemini, from Google'],
  ['openai', 'OpenAI'],
  ['anthropic', 'Claude, from Anthropic'],
  ['none', 'No model: plain rules'],
];

export function firstChoicesIn({ provider, key = '', mode }: Form): FirstChoices {
  return { provider: provider === AS_SET_UP ? undefined : provider, key, dryRun: mode !== 'live' };
}

export function consentSection(url: string | undefined): Perhaps<Section> {
  const text = 'Mailroom lacks some of the access that it asked for. Grant it, with every box ticked.';
  return url && section(undefined, [paragraph(toned('bad', text)), buttons(consentButton(url))]);
}

function modelSection({ model }: WelcomeView, form: Form): Perhaps<Section> {
  const ready: [string, string][] = model?.host ? [[AS_SET_UP, `Already set up: ${model.model} at ${model.host}`]] : [];
  const suggested = model?.host ? AS_SET_UP : (model?.provider ?? 'gemini');
  const options = [...ready, ...PROVIDERS];
  return section('2. Choose who reads your mail', [
    choiceField('provider', { kind: 'RADIO_BUTTON', options, chosen: form.provider ?? suggested }),
    textField('key', { title: 'API key', hint: 'It is checked, kept for you alone, and never shown again.' }),
    aside('Keys come from aistudio.google.com, platform.openai.com and console.anthropic.com.'),
    paragraph(
      'With a model, your mail and your Mailroom documents go to that company. With no model, nothing leaves your Google account.',
    ),
    paragraph(
      bold('With an unpaid Gemini key, Google may use that content, and people may read it. Turn billing on first.'),
    ),
  ]);
}

/** Start comes last and not in a footer, so that on no screen can it be reached without passing both choices. */
export function welcomeCard(view: WelcomeView, form: Form = {}, outcome?: Outcome): Card {
  const options: [string, string][] = [
    ['live', 'Live: label mail and write drafts'],
    ['dry', 'Dry run: only say what it would do'],
  ];
  return card('Welcome to Mailroom', [
    setback(outcome),
    consentSection(view.consentUrl),
    section(undefined, [
      paragraph('It sorts your inbox, drafts replies and sends you a daily digest. It never sends a reply for you.'),
    ]),
    section('1. Choose how to begin', [
      choiceField('mode', { kind: 'RADIO_BUTTON', options, chosen: form.mode ?? (view.dryRun ? 'dry' : 'live') }),
    ]),
    modelSection(view, form),
    section(undefined, [
      form.key?.trim() && paragraph(toned('wary', 'The key was not kept. Paste it again.')),
      buttons(filled(button('Start', 'start'))),
      aside('You can change all this later, under Settings in the ⋮ menu.'),
    ]),
  ]);
}
