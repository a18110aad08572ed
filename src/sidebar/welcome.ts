import {
  aside,
  type Button,
  bold,
  button,
  buttons,
  type Card,
  choiceField,
  field,
  type Optional,
  paragraph,
  primary,
  type Section,
  section,
  toned,
  type Widget,
} from '../core/cards';
import type { ModelDescription } from '../models/endpoint';
import { modelSettings } from '../models/settings';
import type { Form } from './events';
import { problemSection } from './frame';

export interface WelcomeView {
  /** What the settings already name, as when an administrator has given everyone a key. */
  model: ModelDescription | undefined;
  dryRun: boolean;
  consentUrl: string | undefined;
  /** What each agent does, such as "sorts your inbox". */
  work: string[];
}

export interface FirstChoices {
  /** Undefined keeps the model that the settings already name. */
  provider: string | undefined;
  key: string;
  dryRun: boolean;
}

const AS_SET_UP = 'as-set-up';

const { gemini, anthropic, none } = modelSettings.provider.choiceTitles;
/** Vertex AI and compatible servers need more than a key, so only Settings offers them. */
const PROVIDERS = Object.entries({ gemini, openai: 'OpenAI', anthropic, none });

export function firstChoicesIn({ provider, key = '', mode }: Form): FirstChoices {
  return { provider: provider === AS_SET_UP ? undefined : provider, key, dryRun: mode !== 'live' };
}

export const consentButton = (consentUrl: string): Button => ({ text: 'Grant access', consentUrl });

export function consentSection(url: string | undefined): Optional<Section> {
  const text = 'Mailroom lacks some of the access that it asked for. Grant it, with every box ticked.';
  return url && section(undefined, [paragraph(toned('bad', text)), buttons(consentButton(url))]);
}

function introduction({ work }: WelcomeView): string {
  const listed = [work.slice(0, -1).join(', '), ...work.slice(-1)].filter(Boolean).join(' and ');
  return `${listed && `It ${listed}. `}It never sends a reply for you.`;
}

function modelWidgets({ model }: WelcomeView, form: Form): Widget[] {
  const ready: [string, string][] = model?.host ? [[AS_SET_UP, `Already set up: ${model.model} at ${model.host}`]] : [];
  const chosen = form.provider ?? (model?.host ? AS_SET_UP : (model?.provider ?? 'gemini'));
  // A narrow list cuts the host off, so the hint names it too.
  const hint = model?.host
    ? `Not needed for the model at ${model.host}.`
    : 'Kept for you alone, and never shown again.';
  return [
    choiceField('provider', { title: 'Who reads your mail', options: [...ready, ...PROVIDERS], chosen }),
    paragraph([
      'Your mail and Mailroom documents go to that company. With no model, nothing leaves your Google account.',
      bold('With an unpaid Gemini key, Google may use them, and people may read them. Turn billing on first.'),
    ]),
    field('key', { title: 'API key', hint }),
  ];
}

/**
 * Start follows both choices and is not in a footer, so that on no screen can it be reached without passing them.
 * They fit a laptop's screen along with it, so whatever can wait stands below.
 */
export function welcomeCard(view: WelcomeView, form: Form = {}, problem?: string): Card {
  const options: [string, string][] = [
    ['live', 'Live: label mail and write drafts'],
    ['dry', 'Dry run: change nothing yet'],
  ];
  return {
    title: 'Welcome to Mailroom',
    sections: [
      problemSection(problem),
      consentSection(view.consentUrl),
      section(undefined, [
        paragraph(introduction(view)),
        choiceField('mode', { style: 'radio', options, chosen: form.mode ?? (view.dryRun ? 'dry' : 'live') }),
        ...modelWidgets(view, form),
        form.key?.trim() && paragraph(toned('warning', 'The key was not kept. Paste it again.')),
        buttons(primary(button('Start', 'start'))),
        aside('Keys come from aistudio.google.com, platform.openai.com or console.anthropic.com.'),
        aside('You can change all this later, under Settings in the ⋮ menu.'),
      ]),
    ],
  };
}
