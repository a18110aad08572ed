import { type Manifest, optInsOf, withOptIns } from '../../app/manifest';
import { MailroomError } from '../../core/errors';
import { unique, without } from '../../core/lists';
import type { Build } from '../build';

interface ManifestChoices {
  vertex?: boolean;
  modelUrl?: string;
  notifyHost?: string;
  parts?: string[];
}

const VERTEX_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const VERTEX_HOSTS = [
  'https://aiplatform.googleapis.com/',
  'https://aiplatform.us.rep.googleapis.com/',
  'https://aiplatform.eu.rep.googleapis.com/',
  // For regions, as in europe-west4-aiplatform.googleapis.com: a wildcard must be a whole label.
  'https://*.googleapis.com/',
];

/** Reads the value of `--with` or `--without`, either of which may be given more than once. */
export function parseParts(typed: string, earlier: string[] = []): string[] {
  const names = typed
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (names.length === 0)
    throw new MailroomError('setting', '--with and --without need the name of a part, as in --with studio.');
  return [...earlier, ...names];
}

const PRIVATE_HOST = /^(127|10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|\.(local|localhost)$|^[^.]+$/;

const EXAMPLES = {
  '--model-url': 'an address such as https://openrouter.ai/api/v1',
  '--notify-host': 'a name such as hooks.example.com',
};

/** Takes an address with or without its `https://`. */
function publicUrl(option: keyof typeof EXAMPLES, address: string, shown = `"${address.trim()}"`): URL {
  const typed = address.trim();
  const withScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  const url = URL.canParse(withScheme) ? new URL(withScheme) : undefined;
  if (url?.protocol !== 'https:' || url.hostname.includes('*'))
    throw new MailroomError('setting', `${option} is ${shown}; use ${EXAMPLES[option]}.`);
  if (PRIVATE_HOST.test(url.hostname))
    throw new MailroomError(
      'setting',
      `Google's servers cannot reach ${url.hostname}; give ${option} a public address.`,
    );
  return url;
}

/** A webhook's whole address is a secret, so if one is pasted, only its host is kept or shown. */
export function parseNotifyHost(typed: string): string {
  const { hostname, port } = publicUrl('--notify-host', typed, 'not usable');
  if (port || !/[a-z]$/.test(hostname))
    throw new MailroomError('setting', `--notify-host takes no port or IP address; use ${EXAMPLES['--notify-host']}.`);
  return hostname;
}

/** The remembered parts, with those asked for and without those taken back. */
export function chooseParts(
  { agents, effects }: Build,
  remembered: string[],
  added: string[],
  dropped: string[],
): string[] {
  const both = added.find((name) => dropped.includes(name));
  if (both) throw new MailroomError('setting', `"${both}" is given to both --with and --without; choose one.`);
  const known = optInsOf(agents, effects);
  const [misspelt] = without(dropped, [...known, ...remembered]);
  if (misspelt)
    throw new MailroomError(
      'setting',
      `This Mailroom has no part "${misspelt}"; --with and --without take: ${known.join(', ')}.`,
    );
  return without(unique([...remembered, ...added]), dropped);
}

/** The build's manifest, with what the owner has chosen to add. */
export function extendManifest(build: Build, { vertex, modelUrl, notifyHost, parts = [] }: ManifestChoices): Manifest {
  const manifest = withOptIns(build.manifest, build.agents, build.effects, parts);
  const hosts = [
    ...(vertex ? VERTEX_HOSTS : []),
    ...(modelUrl ? [`${publicUrl('--model-url', modelUrl).origin}/`] : []),
    ...(notifyHost ? [`https://${notifyHost}/`] : []),
  ];
  return {
    ...manifest,
    oauthScopes: unique([...manifest.oauthScopes, ...(vertex ? [VERTEX_SCOPE] : [])]),
    urlFetchWhitelist: unique([...manifest.urlFetchWhitelist, ...hosts]),
  };
}
