import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { Clock } from './limits';
import { FreeGeminiKey } from './rest/free-key';
import { Webhooks } from './rest/webhooks';
import { Cache, Properties } from './storage';
import type { GoogleApiName, ModelExchange, SandboxOptions } from './types';

interface Homepage {
  runFunction?: string;
}

export interface Manifest {
  timeZone?: string;
  oauthScopes?: string[];
  urlFetchWhitelist?: string[];
  addOns?: {
    common?: {
      homepageTrigger?: Homepage;
      universalActions?: { label: string; runFunction?: string; openLink?: string }[];
      openLinkUrlPrefixes?: string[];
      useLocaleFromApp?: boolean;
    };
    gmail?: { homepageTrigger?: Homepage; contextualTriggers?: { onTriggerFunction: string }[] };
  };
}

/** What all users of one script project share. */
export interface Deployment {
  options: SandboxOptions;
  script: Script;
  manifest: Manifest;
  clock: Clock;
  properties: Properties;
  cache: Cache;
  modelExchanges: ModelExchange[];
  webhooks: Webhooks;
  apisOff: GoogleApiName[];
  freeKey: FreeGeminiKey | undefined;
}

type Bundle = Pick<Deployment, 'script' | 'manifest'>;

/** A fault sweep builds thousands of accounts on one bundle, which is compiled once. */
const bundles = new Map<string, Bundle & { builtAt: number }>();

export function deploy(options: SandboxOptions): Deployment {
  const { script, manifest } = loadBundle(options.bundle);
  checkAllowlists(manifest);
  const clock = new Clock(Math.round(options.now));
  const properties = new Properties();
  properties.set(options.scriptProperties ?? {});
  const { notifyHost, optIns = [], extraScopes = [], allowedUrlPrefixes = [] } = options;
  const ownHosts = notifyHost ? [notifyHost] : [];
  const hosts = [...ownHosts, ...optIns.map((api) => `${api}.googleapis.com`)].map((host) => `https://${host}/`);
  const scopes = optIns.map((api) => `https://www.googleapis.com/auth/${api}`);
  return {
    options,
    script,
    manifest: {
      ...manifest,
      oauthScopes: [...(manifest.oauthScopes ?? []), ...extraScopes, ...scopes],
      urlFetchWhitelist: manifest.urlFetchWhitelist?.concat(allowedUrlPrefixes, hosts),
    },
    clock,
    properties,
    cache: new Cache(clock),
    modelExchanges: [],
    webhooks: new Webhooks(clock, ownHosts),
    apisOff: options.apisOff ?? [],
    freeKey: options.freeGeminiKey ? new FreeGeminiKey(clock) : undefined,
  };
}

/** HTTPS, a full domain with at most a leading wildcard, and a path. */
const URL_PREFIX = /^https:\/\/(\*\.)?[^\s/*.]+(\.[^\s/*.]+)+\//;

/** Google refuses to save such a manifest. */
function checkAllowlists({ urlFetchWhitelist = [], addOns }: Manifest): void {
  const links = addOns?.common?.openLinkUrlPrefixes?.filter((prefix) => prefix !== '*') ?? [];
  const invalid = [...urlFetchWhitelist, ...links].find((prefix) => !URL_PREFIX.test(prefix));
  if (invalid !== undefined)
    throw new Error(`The manifest's URL prefix "${invalid}" needs HTTPS, a domain and a path.`);
}

function loadBundle(bundle: SandboxOptions['bundle']): Bundle {
  if (typeof bundle !== 'string') {
    return { script: new Script(bundle.code, { filename: 'Code.js' }), manifest: bundle.manifest };
  }
  const filename = join(bundle, 'Code.js');
  const builtAt = statSync(filename).mtimeMs;
  const known = bundles.get(bundle);
  if (known?.builtAt === builtAt) return known;
  const loaded = {
    builtAt,
    script: new Script(readFileSync(filename, 'utf8'), { filename }),
    manifest: JSON.parse(readFileSync(join(bundle, 'appsscript.json'), 'utf8')),
  };
  bundles.set(bundle, loaded);
  return loaded;
}

/** A prefix may start with one wildcard for subdomains, and one without a path stands for its host alone. */
export function matchesPrefix(url: string, prefix: string): boolean {
  const [, domain, path = ''] = /^https:\/\/\*(\.[^/]+)(.*)$/.exec(prefix) ?? [];
  if (!domain) return `${url}/`.startsWith(/\/\/.*\//.test(prefix) ? prefix : `${prefix}/`);
  const [, host = '', rest = ''] = /^https:\/\/([^/?#]+)(.*)$/s.exec(url) ?? [];
  return host.endsWith(domain) && (rest || '/').startsWith(path);
}
