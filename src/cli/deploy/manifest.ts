import { type Manifest, optInsOf, withOptIns } from '../../app/manifest';
import { MailroomError } from '../../core/errors';
import { unique, without } from '../../core/lists';
import type { Build } from '../build';

interface ManifestChoices {
  vertex?: boolean;
  modelUrl?: string;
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

/** The allowlist's entry for a model endpoint. */
function allowlistEntry(modelUrl: string): string {
  const typed = modelUrl.trim();
  const withScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  const url = URL.canParse(withScheme) ? new URL(withScheme) : undefined;
  if (url?.protocol !== 'https:' || url.hostname.includes('*'))
    throw new MailroomError(
      'setting',
      `--model-url is "${typed}"; use an address such as https://openrouter.ai/api/v1.`,
    );
  if (PRIVATE_HOST.test(url.hostname))
    throw new MailroomError(
      'setting',
      `Google's servers cannot reach ${url.hostname}; give --model-url a public address.`,
    );
  return `${url.origin}/`;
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
export function extendManifest(build: Build, { vertex, modelUrl, parts = [] }: ManifestChoices): Manifest {
  const manifest = withOptIns(build.manifest, build.agents, build.effects, parts);
  const hosts = [...(vertex ? VERTEX_HOSTS : []), ...(modelUrl ? [allowlistEntry(modelUrl)] : [])];
  return {
    ...manifest,
    oauthScopes: unique([...manifest.oauthScopes, ...(vertex ? [VERTEX_SCOPE] : [])]),
    urlFetchWhitelist: unique([...manifest.urlFetchWhitelist, ...hosts]),
  };
}
