import { MailroomError } from '../core/errors';
import { unique } from '../core/lists';
import type { Needs } from '../core/needs';

/** `appsscript.json`. */
export interface Manifest {
  timeZone: string;
  runtimeVersion: string;
  exceptionLogging: string;
  dependencies: { enabledAdvancedServices: NonNullable<Needs['services']> };
  oauthScopes: string[];
  urlFetchWhitelist: string[];
  addOns: { common: { openLinkUrlPrefixes: string[]; [field: string]: unknown }; [host: string]: unknown };
}

/** An agent or an effect type. */
type Declarer = { needs?: Needs } & ({ id: string } | { kind: string });

/** For the engine, the sidebar, and what every agent's context offers: mail, knowledge, the calendar and a model. */
const BASE_NEEDS: Needs = {
  scopes: [
    'gmail.modify',
    'drive.readonly',
    'drive.file',
    'calendar.freebusy',
    'script.external_request',
    'script.scriptapp',
    'script.locale',
    'gmail.addons.execute',
    'gmail.addons.current.message.metadata',
    'gmail.addons.current.action.compose',
  ],
  hosts: [
    'gmail.googleapis.com',
    'www.googleapis.com',
    'generativelanguage.googleapis.com',
    'api.openai.com',
    'api.anthropic.com',
  ],
  links: ['mail.google.com', 'drive.google.com'],
  services: [
    { userSymbol: 'Gmail', serviceId: 'gmail', version: 'v1' },
    { userSymbol: 'Drive', serviceId: 'drive', version: 'v3' },
    { userSymbol: 'Calendar', serviceId: 'calendar', version: 'v3' },
  ],
};

const FRAME: Manifest = {
  timeZone: 'Etc/UTC',
  runtimeVersion: 'V8',
  exceptionLogging: 'STACKDRIVER',
  dependencies: { enabledAdvancedServices: [] },
  oauthScopes: [],
  urlFetchWhitelist: [],
  addOns: {
    common: {
      name: 'Mailroom',
      logoUrl: 'https://www.gstatic.com/images/icons/material/system/1x/label_googblue_48dp.png',
      useLocaleFromApp: true,
      homepageTrigger: { runFunction: 'onHomepage' },
      universalActions: [{ label: 'Settings', runFunction: 'onSettings' }],
      openLinkUrlPrefixes: [],
    },
    gmail: { contextualTriggers: [{ unconditional: {}, onTriggerFunction: 'onMessage' }] },
  },
};

const STUDIO = 'studio';
const STUDIO_STEP = {
  id: 'runMailroom',
  state: 'ACTIVE',
  name: 'Run Mailroom',
  description: 'Sorts new mail and drafts replies now, without waiting for the timer.',
  workflowAction: { onConfigFunction: 'onStudioConfig', onExecuteFunction: 'onStudioStep' },
};

/** Google takes only https, a full domain and a path. A wildcard must be the whole first label. */
const HOST = /^(?:https:\/\/)?((?:\*\.)?(?:[a-z\d-]+\.)+[a-z][a-z\d-]+)(\/[^\s*?#]*)?$/i;

const ANY_LINK = '*';

function toPrefix(host: string, declarer: string): string {
  const [, domain, path = '/'] = HOST.exec(host.trim()) ?? [];
  if (domain) return `https://${domain.toLowerCase()}${path}`;
  throw new MailroomError('setting', `${declarer} needs the host "${host}"; use a name such as hooks.slack.com.`);
}

function toScope(scope: string, declarer: string): string {
  const name = scope.trim();
  if (/^https:\/\/\S+$/.test(name)) return name;
  if (/^[a-z][\w.-]*$/.test(name)) return `https://www.googleapis.com/auth/${name}`;
  throw new MailroomError('setting', `${declarer} needs the scope "${scope}"; use one name, such as tasks.`);
}

function withNeeds(manifest: Manifest, declarer: Declarer): Manifest {
  const { scopes = [], hosts = [], links = [], services = [] } = declarer.needs ?? {};
  const name = 'id' in declarer ? `The agent ${declarer.id}` : `The effect ${declarer.kind}`;
  const { common } = manifest.addOns;
  const allServices = [...manifest.dependencies.enabledAdvancedServices, ...services];
  const isFirst = ({ serviceId }: { serviceId: string }, index: number): boolean =>
    allServices.findIndex((each) => each.serviceId === serviceId) === index;
  const linked = links.map((link) => (link === ANY_LINK ? link : toPrefix(link, name)));
  const prefixes = unique([...common.openLinkUrlPrefixes, ...linked]);
  const openLinkUrlPrefixes = prefixes.includes(ANY_LINK) ? [ANY_LINK] : prefixes;
  return {
    ...manifest,
    dependencies: { enabledAdvancedServices: allServices.filter(isFirst) },
    oauthScopes: unique([...manifest.oauthScopes, ...scopes.map((scope) => toScope(scope, name))]),
    urlFetchWhitelist: unique([...manifest.urlFetchWhitelist, ...hosts.map((host) => toPrefix(host, name))]),
    addOns: { ...manifest.addOns, common: { ...common, openLinkUrlPrefixes } },
  };
}

const optInOf = ({ needs }: Declarer): string | undefined => needs?.optIn?.toLowerCase();

/** The names that `mailroom deploy --with` takes. */
export function optInsOf(agents: Declarer[], effects: Declarer[]): string[] {
  return unique([STUDIO, ...[...agents, ...effects].flatMap((each) => optInOf(each) ?? [])]);
}

/** Adds the opt-in parts to a manifest that has been built. */
export function withOptIns(manifest: Manifest, agents: Declarer[], effects: Declarer[], optIns: string[]): Manifest {
  const known = optInsOf(agents, effects);
  const unknown = optIns.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new MailroomError(
      'setting',
      `This Mailroom has no part "${unknown}"; --with and --without take: ${known.join(', ')}.`,
    );
  }
  const chosen = [...agents, ...effects].filter((each) => optIns.includes(optInOf(each) ?? ''));
  const extended = chosen.reduce(withNeeds, manifest);
  if (!optIns.includes(STUDIO)) return extended;
  return { ...extended, addOns: { ...extended.addOns, flows: { workflowElements: [STUDIO_STEP] } } };
}

export function manifestFor(agents: Declarer[], effects: Declarer[], optIns: string[] = []): Manifest {
  const always = [...agents, ...effects].filter((each) => optInOf(each) === undefined);
  const manifest = [{ id: 'mailroom', needs: BASE_NEEDS }, ...always].reduce(withNeeds, FRAME);
  return withOptIns(manifest, agents, effects, optIns);
}
