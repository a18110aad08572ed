import type { Finding } from '../../core/ports/platform';
import { openAccount } from './account';
import { call } from './settle';

/** Asks `doctor` in an empty account with no model, so that it costs nothing and sends nothing. */
function findings(settings: Record<string, string>, folder?: string): Finding[] {
  const { sandbox } = openAccount({
    mail: { messages: [], problems: [] },
    owners: ['owner@example.com'],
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
export function checkFolder(folder: string, settings: Record<string, string>): Finding[] {
  const anyway = new Set(findings(settings).map((finding) => JSON.stringify(finding)));
  return findings(settings, folder).filter((finding) => !anyway.has(JSON.stringify(finding)));
}
