import { ServiceException } from '../errors';
import type { Running } from '../running';
import { mismatch } from './checks';

export type Data = Record<string, unknown>;

export type Setter = (data: Data, ...values: unknown[]) => void;

export interface BuilderSpec {
  initial?: Data;
  methods: Record<string, Setter>;
  required?: string[];
  /** Returns what is wrong with the finished object, if anything. */
  check?: (data: Data) => string | undefined;
  /** The kind of object that `build()` gives, for builders that have it. */
  builds?: string;
}

const states = new WeakMap<object, { kind: string; spec: BuilderSpec; data: Data }>();

export function newBuilder(running: Running, kind: string, spec: BuilderSpec): object {
  const data = structuredClone(spec.initial ?? {});
  const members: Data = {};
  const builder = running.expose(kind, members);
  for (const [name, setter] of Object.entries(spec.methods)) {
    members[name] = (...values: unknown[]): object => {
      setter(data, ...values);
      return builder;
    };
  }
  const { builds } = spec;
  if (builds) members.build = (): object => finishedObject(running, builds, finish(builder, [kind]));
  states.set(builder, { kind, spec, data });
  return builder;
}

function finishedObject(running: Running, kind: string, data: Data): object {
  const finished = running.expose(kind, { toJSON: () => data, printJson: () => JSON.stringify(data) });
  states.set(finished, { kind, spec: { methods: {} }, data });
  return finished;
}

/** Checks a builder and copies its data. As at Google, changing it afterwards does not change the copy. */
export function finish(value: unknown, kinds: string[]): Data {
  const state = states.get(Object(value));
  if (!state || !kinds.includes(state.kind)) throw mismatch(value);
  const { kind, spec, data } = state;
  const missing = spec.required?.find((field) => data[field] === undefined || data[field] === '');
  const problem = missing ? `${missing} is required` : spec.check?.(data);
  if (problem) throw new ServiceException(`Invalid ${kind}: ${problem}.`);
  return JSON.parse(JSON.stringify(data));
}

export const set =
  (field: string, read: (value: unknown) => unknown): Setter =>
  (data, value) => {
    data[field] = read(value);
  };

export const append =
  (field: string, read: (...values: unknown[]) => unknown): Setter =>
  (data, ...values) => {
    (data[field] as unknown[]).push(read(...values));
  };

export const builtBy =
  (...kinds: string[]): ((value: unknown) => Data) =>
  (value) =>
    finish(value, kinds);
