// A preset is a description of the owner's work, which is kept here, and rules, which each agent brings.

import { type Document, PRESET_NAMES, type PresetName, type Presets } from '../core/ports/knowledge';
import type { Template } from './template';

const ABOUT: Record<PresetName, string> = {
  founder:
    'The owner runs a young company. Customers, investors, the team and candidates come first, in that order. Much of the rest is people selling something.',
  support:
    'The owner answers customers of a product or service. A customer should get a correct answer the first time, and never have to repeat themselves.',
  recruiter:
    'The owner is a recruiter, working between candidates and hiring managers. Speed matters most with candidates at the interview or offer stage, and what one party says in confidence never reaches another.',
};

export function presetInstructions(name: PresetName, presets: Presets): Document | undefined {
  const rules = presets[name];
  if (!rules) return undefined;
  return { name: `presets/${name}`, source: `PRESET ${name}`, text: `${ABOUT[name]}\n\n${rules}` };
}

/** A preset as a layout for the owner's file to extend. The block without a name takes the text outside blocks. */
export function presetLayout(typedName: string, agentId: string, presets: Presets): Template {
  const name = PRESET_NAMES.find((each) => each === typedName);
  if (!name) throw new Error(`There is no preset "${typedName}"; use one of ${PRESET_NAMES.join(', ')}`);
  const block = (title: string, text = ''): string => `{% block ${title} %}${text}{% endblock %}`;
  return {
    path: `presets/${name}/${agentId}`,
    text: [block('about', ABOUT[name]), block('rules', presets[name]), block('')].join('\n\n'),
  };
}
