import { MailroomError } from '../../core/errors';
import { unique, without } from '../../core/lists';

export interface Manifest {
  timeZone: string;
  oauthScopes: string[];
  urlFetchWhitelist: string[];
  addOns: object;
}

export interface ManifestChoices {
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

const STUDIO_STEP = {
  id: 'runMailroom',
  state: 'ACTIVE',
  name: 'Run Mailroom',
  description: 'Sorts new mail and drafts replies now, without waiting for the timer.',
  workflowAction: { onConfigFunction: 'onStudioConfig', onExecuteFunction: 'onStudioStep' },
};

/** What each opt-in part adds to the manifest. */
const PARTS = new Map<string, (manifest: Manifest) => Manifest>([
  [
    'studio',
    (manifest) => ({ ...manifest, addOns: { ...manifest.addOns, flows: { workflowElements: [STUDIO_STEP] } } }),
  ],
]);

const noSuchPart = (name: string): MailroomError =>
  new MailroomError(
    'setting',
    `This Mailroom has no part "${name}"; --with and --without take: ${[...PARTS.keys()].join(', ')}.`,
  );

function withPart(manifest: Manifest, name: string): Manifest {
  const add = PARTS.get(name);
  if (!add) throw noSuchPart(name);
  return add(manifest);
}

/** Reads the value of `--with` or `--without`, either of which may be given more than once. */
export function parseParts(typed: string, earlier: string[] = []): string[] {
  const names = typed
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (names.length === 0) throw noSuchPart(typed);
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
export function chooseParts(remembered: string[], added: string[], dropped: string[]): string[] {
  const both = added.find((name) => dropped.includes(name));
  if (both) throw new MailroomError('setting', `"${both}" is given to both --with and --without; choose one.`);
  const misspelt = dropped.find((name) => !PARTS.has(name) && !remembered.includes(name));
  if (misspelt) throw noSuchPart(misspelt);
  return without(unique([...remembered, ...added]), dropped);
}

export function extendManifest(manifest: Manifest, { vertex, modelUrl, parts = [] }: ManifestChoices): Manifest {
  const hosts = [...(vertex ? VERTEX_HOSTS : []), ...(modelUrl ? [allowlistEntry(modelUrl)] : [])];
  return {
    ...parts.reduce(withPart, manifest),
    oauthScopes: [...new Set([...manifest.oauthScopes, ...(vertex ? [VERTEX_SCOPE] : [])])],
    urlFetchWhitelist: [...new Set([...manifest.urlFetchWhitelist, ...hosts])],
  };
}
