import { type Agent, defineAgent as defineReleasedAgent } from '../core/agent';

/**
 * An agent may change only the labels that it owns, watches or lists in `uses`. The first release had no such list, so
 * the engine takes a missing one to mean every label; here it is empty by default.
 */
export function defineAgent(agent: Parameters<typeof defineReleasedAgent>[0]): Agent {
  return defineReleasedAgent({ uses: [], ...agent });
}
