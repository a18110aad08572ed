import { localTime, WEEKDAYS } from '../core/local-time';
import type { Clock } from '../core/ports/platform';
import type { Owner } from '../mail/message';
import { type Fields, fieldKey, textField } from './text/front-matter';

export interface Surroundings {
  clock: Clock;
  owner: () => Owner;
  timeZone: () => string;
  labels: () => string[];
}

export function isBuiltInVariable(key: string): boolean {
  return ['owner', 'agent', 'labels', 'date', 'weekday', 'time_zone'].includes(fieldKey(key));
}

/** "no" must be false in a condition and "12" a number in a comparison, but "007" and "+4930" stay as written. */
function typedValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(typedValue);
  if (typeof value === 'object' && value !== null) return asVariables(Object.entries(value));
  if (typeof value !== 'string' || value === '') return null;
  if (/^(true|yes|false|no)$/i.test(value)) return /^[ty]/i.test(value);
  return String(Number(value)) === value ? Number(value) : value;
}

function asVariables(entries: [string, unknown][]): object {
  return Object.fromEntries(entries.flatMap(([key, value]) => [key, fieldKey(key)].map((k) => [k, typedValue(value)])));
}

/** `{{ owner }}` alone gives the name. */
function named<T extends { name: string }>(value: T): T {
  return { ...value, toString: (): string => value.name };
}

/** Liquid calls a function when a template names it, so what costs a request is fetched only then. */
export function templateVariables(around: Surroundings, agent: { id: string; name: string }, facts: Fields): object {
  const { date, weekday } = localTime(around.clock.now(), around.timeZone());
  return {
    ...asVariables([...facts]),
    owner: (): object => {
      const { email, name, identities } = around.owner();
      const aliases = identities.map((identity) => identity.email).filter((address) => address !== email);
      return named({ email, name: textField(facts, 'name') ?? name, aliases });
    },
    agent: named({ id: agent.id, name: agent.name }),
    labels: (): string[] => around.labels(),
    date,
    weekday: WEEKDAYS[weekday],
    time_zone: around.timeZone(),
  };
}
