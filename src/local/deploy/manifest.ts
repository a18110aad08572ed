import { MailroomError } from '../../core/errors';

export interface Manifest {
  timeZone: string;
  oauthScopes: string[];
  urlFetchWhitelist: string[];
}

export interface ManifestChoices {
  vertex?: boolean;
  modelUrl?: string;
}

const VERTEX_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const VERTEX_HOSTS = [
  'https://aiplatform.googleapis.com/',
  'https://aiplatform.us.rep.googleapis.com/',
  'https://aiplatform.eu.rep.googleapis.com/',
  // For regions, as in europe-west4-aiplatform.googleapis.com: a wildcard must be a whole label.
  'https://*.googleapis.com/',
];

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

export function extendManifest(manifest: Manifest, { vertex, modelUrl }: ManifestChoices): Manifest {
  const hosts = [...(vertex ? VERTEX_HOSTS : []), ...(modelUrl ? [allowlistEntry(modelUrl)] : [])];
  return {
    ...manifest,
    oauthScopes: [...new Set([...manifest.oauthScopes, ...(vertex ? [VERTEX_SCOPE] : [])])],
    urlFetchWhitelist: [...new Set([...manifest.urlFetchWhitelist, ...hosts])],
  };
}
