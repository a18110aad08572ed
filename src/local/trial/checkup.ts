import { readdirSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Finding } from '../../core/ports/platform';
import { parseAddresses } from '../../mail/addresses';
import { openAccount } from './account';
import { call } from './settle';

const OWNER = 'owner@example.com';

/** Without a mailbox there is no telling whose these are, so they count as the owner's aliases. */
function addressesNamedIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => basename(path));
  return [...new Set(names.flatMap(parseAddresses).map(({ email }) => email))].filter((email) => email !== OWNER);
}

/** Asks `doctor` in an empty account with no model, so that it costs nothing and sends nothing. */
function findings(settings: Record<string, string>, folder?: string, owners: string[] = []): Finding[] {
  const [owner = OWNER, ...aliases] = owners;
  const { sandbox } = openAccount({
    mail: { messages: [], problems: [] },
    owners: [owner, ...aliases],
    settings: { ...settings, MODEL_PROVIDER: 'none' },
    folder,
  });
  // What a failed setup throws is among the findings.
  sandbox.execute('setup');
  return call<{ findings: Finding[] }>(sandbox, 'doctor').findings.filter(({ level }) => level !== 'ok');
}

/** Warnings about the given names, such as one that no setting has. */
export function checkSettingNames(settings: Record<string, string>, folder?: string): Finding[] {
  const names = Object.keys(settings).filter((name) => name !== 'MODEL_PROVIDER');
  if (names.length === 0) return [];
  return findings(settings, folder).filter(({ level, subject }) => level === 'warning' && names.includes(subject));
}

/** What `doctor` finds with the folder that it does not find without. */
export function checkFolder(folder: string, settings: Record<string, string>, owners?: string[]): Finding[] {
  const anyway = new Set(findings(settings).map((finding) => JSON.stringify(finding)));
  return findings(settings, folder, owners ?? [OWNER, ...addressesNamedIn(folder)]).filter(
    (finding) => !anyway.has(JSON.stringify(finding)),
  );
}
