import { advanced, driveLink, flag, text, titled, wholeNumber } from './kinds';
import type { Setting } from './setting';

export interface AgentSwitches {
  enabled: Setting<boolean>;
  dryRun: Setting<boolean>;
  debug: Setting<boolean>;
}

export interface AgentSettings extends AgentSwitches {
  model: Setting<string | undefined>;
  instructions: Setting<string | undefined>;
  instructionsUrl: Setting<string | undefined>;
  knowledgeFolderUrl: Setting<string | undefined>;
  knowledgeMaxDocs: Setting<number>;
}

/** The settings that every agent has. */
export function agentSwitches(prefix: string): AgentSwitches {
  return {
    enabled: titled('Switched on', flag(`${prefix}_ENABLED`, true, 'Whether this agent works.')),
    dryRun: advanced(
      'Dry run',
      flag(`${prefix}_DRY_RUN`, false, 'This agent says what it would do, and changes nothing.'),
    ),
    debug: advanced('Debug log', flag(`${prefix}_DEBUG`, false, "Log the size of each layer of this agent's prompts.")),
  };
}

/** The settings of an agent that has a prompt. */
export function agentSettings(prefix: string): AgentSettings {
  return {
    ...agentSwitches(prefix),
    model: advanced('Its own model', text(`${prefix}_MODEL`, 'A model for this agent, in place of MODEL.')),
    instructions: {
      ...text(`${prefix}_INSTRUCTIONS`, 'Your instructions for this agent. They win over any document.'),
      title: 'Instructions',
      kind: 'long-text',
    },
    instructionsUrl: {
      ...driveLink(`${prefix}_INSTRUCTIONS_URL`, 'A Drive document with your instructions for this agent.'),
      title: 'Document of instructions',
      isAdvanced: true,
      aliases: [`${prefix}_INSTRUCTIONS_DOC_URL`],
    },
    knowledgeFolderUrl: advanced(
      'Knowledge folder',
      driveLink(`${prefix}_KNOWLEDGE_FOLDER_URL`, 'A Drive folder of facts for this agent.'),
    ),
    knowledgeMaxDocs: advanced(
      'Most documents',
      wholeNumber(`${prefix}_KNOWLEDGE_MAX_DOCS`, 200, [1, 2000], 'The most documents read from it.'),
    ),
  };
}
