import { ApiError, NotModelled } from '../errors';
import type { HttpRequest } from '../types';
import type { User } from '../user';

/** The fields that a resource has, or those that a request selects; `true` is a whole field. */
export interface Shape {
  [field: string]: Shape | true;
}

export function shape(plainFields: string, nested: Shape = {}): Shape {
  return { ...Object.fromEntries(plainFields.split(' ').map((name) => [name, true])), ...nested };
}

/** Reads a `fields` parameter such as `nextPageToken,messages(id,payload/headers)`. */
export function parseFields(text: string, resource: Shape): Shape {
  const tokens: string[] = text.match(/[\w*]+|\S/g) ?? [];
  const invalid = (): ApiError => new ApiError(400, 'invalidParameter', `Invalid field selection ${text}`);

  function readList(known: Shape | true, into: Shape): Shape {
    do readField(known, into);
    while (tokens[0] === ',' && tokens.shift());
    return into;
  }

  function readField(known: Shape | true, into: Shape): void {
    const name = tokens.shift() ?? '';
    if (known === true || !/^(\w+|\*)$/.test(name)) throw invalid();
    const inner = name === '*' || (known[name] ?? known['*']);
    if (!inner) throw new NotModelled(`the field "${name}" in fields=${text}`);
    if (tokens[0] !== '/' && tokens[0] !== '(') {
      into[name] = true;
      return;
    }
    into[name] ??= {};
    const selected = into[name] === true ? {} : into[name];
    if (tokens.shift() === '/') readField(inner, selected);
    else if (readList(inner, selected) && tokens.shift() !== ')') throw invalid();
  }

  const selection = readList(resource, {});
  if (tokens.length > 0) throw invalid();
  return selection;
}

export function selectFields(value: unknown, selection: Shape | true): unknown {
  if (selection === true || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => selectFields(item, selection));
  const selected: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(value)) {
    const inner = selection[name] ?? selection['*'];
    if (inner) selected[name] = selectFields(field, inner);
  }
  return selected;
}

export interface Call {
  user: User;
  request: HttpRequest;
  /** The values of the `*` segments of the path. */
  id: string;
  secondId: string;
  parameters: URLSearchParams;
  json(): Record<string, unknown>;
}

/** A file's content, sent as it is. */
export class Media {
  constructor(
    readonly contentType: string,
    readonly bytes: Buffer,
    readonly headers: Record<string, string> = {},
  ) {}
}

export interface Route {
  /** The method and the path, with `*` for an id: `GET /messages/*`. */
  endpoint: string;
  /** Any one of them suffices. */
  scopes: string[];
  /** The query parameters that are modelled, besides `fields`. */
  parameters?: string[];
  /** The fields of the JSON body that are modelled, unless `answer` checks them itself. */
  body?: string[];
  gmailUnits?: number | ((parameters: URLSearchParams) => number);
  returns?: Shape;
  defaultFields?: string;
  answer(call: Call): object | undefined;
}
