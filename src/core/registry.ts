import { type Agent, type AgentLabel, inTurnOrder } from './agent';
import type { AgentStatus } from './cards';
import type { Permission } from './effects';
import { orElse } from './errors';
import { unique, without } from './lists';
import { MATTER_CHANGES } from './matters';
import { coreSettings } from './settings/core-settings';
import type { Settings } from './settings/setting';

/** The agents, in the order of their turns, as the settings have them. */
export interface Registry {
  agents: Agent[];
  /** The agent that gives new mail its label, and so gives the others their work. */
  sorter: Agent | undefined;
  labels: AgentLabel[];
  /** Every label that an agent owns or watches, without Gmail's own. */
  managed: string[];
  agentWith(id: string): Agent | undefined;
  watchedBy(agent: Agent): string[];
  /** The labels that the agent owns or declares in `uses`. It may change no other. */
  changeableBy(agent: Agent): string[];
  isOn(agent: Agent): boolean;
  /** Like `isOn`, but undefined instead of an error when a switch holds a wrong value. */
  switchOf(agent: Agent): boolean | undefined;
  isDry(agent: Agent): boolean;
  modeOf(agent: Agent): AgentStatus['mode'];
  /** What the agent declares, less what a switched-off agent governs. */
  permissionsOf(agent: Agent): Permission[];
}

export function createRegistry(listed: Agent[], settings: Settings): Registry {
  const agents = inTurnOrder(listed);
  const labels = agents.flatMap((agent) => agent.labels ?? []);
  const watched = new Map(
    agents.map((agent) => {
      const { watches } = agent;
      return [agent, typeof watches === 'function' ? watches(settings, labels) : watches];
    }),
  );
  const isOn = (agent: Agent): boolean =>
    settings.get(agent.settings.enabled) && (agent.essential === true || settings.get(coreSettings.agentsEnabled));
  const switchOf = (agent: Agent): boolean | undefined => orElse(undefined, () => isOn(agent));
  const isDry = (agent: Agent): boolean => settings.get(coreSettings.dryRun) || settings.get(agent.settings.dryRun);
  const watchedLabels = without([...watched.values()].flat(), ['INBOX', 'SENT', ...MATTER_CHANGES]);

  return {
    agents,
    sorter: agents.find(({ essential }) => essential),
    labels,
    managed: unique([...labels.map(({ name }) => name), ...watchedLabels]),
    agentWith: (id) => agents.find((agent) => agent.id === id),
    watchedBy: (agent) => watched.get(agent) ?? [],
    changeableBy: ({ labels: own = [], uses = [] }) => [
      ...own.map(({ name }) => name),
      ...(typeof uses === 'function' ? uses(settings, labels) : uses),
    ],
    isOn,
    switchOf,
    isDry,
    modeOf: (agent) => {
      if (!isOn(agent)) return 'off';
      return isDry(agent) ? 'dry-run' : 'live';
    },
    permissionsOf: (agent) => {
      const withheld = agents.flatMap((other) => (other.governs && !switchOf(other) ? other.governs : []));
      return agent.may.filter((permission) => !withheld.includes(permission));
    },
  };
}
