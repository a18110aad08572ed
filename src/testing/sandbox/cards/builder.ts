import { matchesPrefix } from '../deployment';
import { NotModelled, ServiceException } from '../errors';
import type { Running } from '../running';

const ALLOWED_TAGS = ['b', 'i', 'u', 's', 'font', 'a', 'time', 'br'];

/** Google drops other tags without a word. Here they fail, because one usually means that text was not escaped. */
export function checkedHtml(value: unknown): string {
  const html = checkedText(value);
  for (const [, tag = ''] of html.matchAll(/<\/?([a-z][^\s/>]*)/gi)) {
    if (!ALLOWED_TAGS.includes(tag.toLowerCase())) throw new NotModelled(`the tag <${tag}> in a card's text`);
  }
  return html;
}

export function checkedText(value: unknown): string {
  if (typeof value !== 'string') throw mismatch(value);
  return value;
}

export function checkedFlag(value: unknown): boolean {
  if (typeof value !== 'boolean') throw mismatch(value);
  return value;
}

export function checkedCount(value: unknown): number {
  if (!Number.isInteger(value)) throw mismatch(value);
  return value as number;
}

export function checkedParameters(value: unknown): Record<string, string> {
  if (typeof value !== 'object' || value === null) throw mismatch(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, checkedText(item)]));
}

export function checkedImageUrl(value: unknown): string {
  const url = checkedText(value);
  if (!/^(https:\/\/|data:image\/)/.test(url) || /\.svg(\?|$)|^data:image\/svg/i.test(url)) {
    throw new ServiceException(`An image must come over HTTPS and not be SVG: ${url}`);
  }
  return url;
}

export function checkedLink(value: unknown, prefixes: string[]): string {
  const url = checkedText(value);
  if (prefixes.some((prefix) => prefix === '*' || matchesPrefix(url, prefix))) return url;
  throw new ServiceException(`The URL is not in the manifest's openLinkUrlPrefixes: ${url}`);
}

export function mismatch(value: unknown): Error {
  const type = value === null ? 'null' : typeof value;
  return new ServiceException(`The parameters (${type}) don't match the method signature in CardService.`);
}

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
