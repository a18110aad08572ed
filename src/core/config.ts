import type { Agent } from './agent';
import type { AnyEffectType } from './effect-type';

/** What `mailroom.config.ts` adds to the built-in agents and effects. */
export interface Config {
  agents?: Agent[];
  effects?: AnyEffectType[];
}

export function defineConfig(config: Config): Config {
  return config;
}
