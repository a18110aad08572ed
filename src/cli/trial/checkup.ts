import { readdirSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../core/errors';
import type { ServiceFinding } from '../../core/ports/platform';
import { driveLink } from '../../core/settings/kinds';
import { parseSetting } from '../../core/settings/setting';
import { parseAddresses } from '../../mail/addresses';
import { modelSettings } from '../../models/settings';
import { type AccountPlan, openAccount } from './account';
import { call } from './settle';

/** What the owner has given, and the build that is to judge it. */
type Setup = Pick<AccountPlan, 'build' | 'settings' | 'folder'>;

const OWNER = 'owner@example.com';
const ABOUT_THE_ACCOUNT = ['Permissions', 'Trigger', 'Labels', 'Your name'];

const isDriveLink = (name: string, typed: string): boolean =>
  /_(FOLDER|INSTRUCTIONS|DOC)_URL$/.test(name) && driveLink(name, '').parse(typed.trim()) !== undefined;

/** Without a mailbox there is no telling whose these are, so they count as the owner's aliases. */
function addressesNamedIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => basename(path));
  return [...new Set(names.flatMap(parseAddresses).map(({ email }) => email))].filter((email) => email !== OWNER);
}

/** Asks `doctor` in an empty account with no model, so that it costs nothing and sends nothing. */
function findings({ build, settings, folder }: Setup, owners: string[] = []): ServiceFinding[] {
  const [owner = OWNER, ...aliases] = owners;
  // A provider that does not exist is left in place, to be reported.
  const provider = attempt(() => parseSetting(modelSettings.provider, settings.MODEL_PROVIDER));
  const { sandbox } = openAccount({
    build,
    mail: { messages: [], problems: [] },
    owners: [owner, ...aliases],
    settings: provider.ok ? { ...settings, MODEL_PROVIDER: 'none' } : settings,
    folder,
  });
  // What a failed setup throws is among the findings.
  sandbox.execute('setup');
  return call<{ findings: ServiceFinding[] }>(sandbox, 'doctor').findings.filter(({ level }) => level !== 'ok');
}

/** Warnings about what was given, such as a name that no setting has, or a rule that will not apply. */
export function checkSettingNames(given: Setup): ServiceFinding[] {
  const names = Object.keys(given.settings).filter((name) => name !== 'MODEL_PROVIDER');
  if (names.length === 0) return [];
  return findings(given).filter(({ level, subject, message }) =>
    level === 'warning' ? names.includes(subject) : subject === 'Rules' && message.startsWith('LABEL_RULES'),
  );
}

/** What `doctor` finds with the folder and the settings, other than about the simulated account itself. */
export function checkFolder(
  { build, settings, folder }: Setup & { folder: string },
  owners?: string[],
): ServiceFinding[] {
  const links = Object.keys(settings).filter((name) => isDriveLink(name, settings[name] ?? ''));
  const unchecked = links.map((subject): ServiceFinding => {
    const message = 'It was not checked, as this command cannot reach Drive. Saving it in the sidebar checks it.';
    return { level: 'warning', subject, message };
  });
  const local = Object.fromEntries(Object.entries(settings).filter(([name]) => !links.includes(name)));
  const found = findings({ build, settings: local, folder }, owners ?? [OWNER, ...addressesNamedIn(folder)]);
  return [...found.filter(({ subject }) => !ABOUT_THE_ACCOUNT.includes(subject)), ...unchecked];
}
