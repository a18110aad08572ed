/** One effect of each delivery, written as a package would write them, for a made-up service at depot.example. */
import {
  type AfterSuccess,
  attempt,
  defineEffect,
  type EffectServices,
  type HttpRequest,
  MailroomError,
  type Result,
  text,
  unwrap,
} from '../../../src/sdk';

interface DepotEffect<Kind> {
  kind: Kind;
  threadId?: string;
  name: string;
  reason: string;
  afterwards?: AfterSuccess[];
}

type FlagEffect = DepotEffect<'flag'> & { lower?: boolean };

declare module '../../../src/sdk' {
  interface EffectKinds {
    flag: FlagEffect;
    row: DepotEffect<'row'>;
    ping: DepotEffect<'ping'>;
  }
}

const depotUrl = { ...text('DEPOT_URL', 'Where the depot is.'), fallback: 'https://depot.example/default' };
const needs = { hosts: ['depot.example'] };

function call({ http, destination }: EffectServices, method: HttpRequest['method'], path: string): Result<string> {
  return attempt(() => {
    const base = destination(depotUrl);
    if (!base) throw new MailroomError('setting', 'DEPOT_URL is not set.');
    const [response] = http.send([{ method, url: `${base}/${path}` }]).map(unwrap);
    const status = response?.status ?? 0;
    if (status === 200) return response?.body ?? '';
    const code = status === 400 ? 'rejected' : status === 429 ? 'quota' : 'unavailable';
    throw new MailroomError(code, `The depot answered ${status}.`);
  });
}

export const flag = defineEffect<FlagEffect, { name: string; lower?: boolean }>({
  kind: 'flag',
  needs,
  settings: [depotUrl],
  delivery: 'repeatable',
  describe: ({ lower }, isDryRun) => (isDryRun ? 'would raise a flag' : lower ? 'lowered a flag' : 'raised a flag'),
  prepare: ({ name, lower }) => ({ name, lower }),
  write: (flags, services) => flags.map(({ name, lower }) => call(services, lower ? 'delete' : 'put', `flags/${name}`)),
  undo: (_receipt, { name, threadId }) => [{ kind: 'flag', name, threadId, lower: true, reason: 'You undid it.' }],
});

export const row = defineEffect<DepotEffect<'row'>, { name: string }, string>({
  kind: 'row',
  needs,
  delivery: 'look-before-retry',
  describe: (_effect, isDryRun) => (isDryRun ? 'would add a row' : 'added a row'),
  prepare: ({ name }) => ({ name }),
  write: (rows, services) => rows.map(({ name }) => call(services, 'post', `rows/${name}`)),
  find: ({ name }, services) => unwrap(call(services, 'get', `rows/${name}`)) || undefined,
});

export const ping = defineEffect<DepotEffect<'ping'>, { name: string }>({
  kind: 'ping',
  needs,
  delivery: 'at-most-once',
  describe: (_effect, isDryRun) => (isDryRun ? 'would ping' : 'pinged'),
  prepare: ({ name }) => ({ name }),
  write: (pings, services) => pings.map(({ name }) => call(services, 'post', `pings/${name}`)),
});
