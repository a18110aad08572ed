import type { HttpRequest } from '../http';
import type { User } from '../user';
import type { Shape } from './fields';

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
  ) {}
}

export interface Route {
  /** The method and the path, with `*` for an id: `GET /messages/*`. */
  endpoint: string;
  /** Any one of them suffices. */
  scopes: string[];
  /** The query parameters that are modelled, besides `fields`. */
  parameters?: string[];
  gmailUnits?: number | ((parameters: URLSearchParams) => number);
  returns?: Shape;
  defaultFields?: string;
  answer(call: Call): object | undefined;
}
