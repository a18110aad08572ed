import type { Document } from '../../core/ports/knowledge';
import { PRESET_NAMES } from '../settings';
import type { Template } from '../template';
import { founder } from './founder';
import type { Preset } from './preset';
import { recruiter } from './recruiter';
import { support } from './support';

type PresetName = (typeof PRESET_NAMES)[number];

const PRESETS: Record<PresetName, Preset> = { founder, support, recruiter };

function rulesFor({ rules }: Preset, agentId: string): string | undefined {
  return Object.entries(rules).find(([id]) => id === agentId)?.[1];
}

export function presetInstructions(name: PresetName, agentId: string): Document | undefined {
  const rules = rulesFor(PRESETS[name], agentId);
  if (!rules) return undefined;
  return { name: `presets/${name}`, source: `PRESET ${name}`, text: `${PRESETS[name].about}\n\n${rules}` };
}

/** The block without a name takes whatever the owner writes outside blocks. */
export function presetLayout(typedName: string, agentId: string): Template {
  const name = PRESET_NAMES.find((each) => each === typedName);
  if (!name) throw new Error(`There is no preset "${typedName}"; use one of ${PRESET_NAMES.join(', ')}`);
  const block = (title: string, text = ''): string => `{% block ${title} %}${text}{% endblock %}`;
  return {
    path: `presets/${name}/${agentId}`,
    text: [block('about', PRESETS[name].about), block('rules', rulesFor(PRESETS[name], agentId)), block('')].join(
      '\n\n',
    ),
  };
}
