import type { Agent } from './agent';

/** What `mailroom.config.ts` adds to the built-in agents and effects. */
export interface Config {
  agents?: Agent[];
  effects?: never[];
}

export function defineConfig(config: Config): Config {
  return config;
}
