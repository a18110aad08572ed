import { attempt } from '../core/errors';
import type { Finding } from '../core/ports/platform';
import type { App } from './assemble';
import { type Caller, exclusively, readOnly } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { checkHealth } from './health';

function examine(parts: App): Finding[] {
  refreshFolderAgents(parts, parts.clock.now(), 'now');
  return checkHealth(parts, 'thorough').findings.map(({ level, subject, message, consentUrl }) => ({
    level: level === 'notice' ? 'ok' : level,
    subject,
    message: consentUrl ? `${message} Grant access at ${consentUrl}` : message,
  }));
}

/** Checks everything that a run depends on. It never throws, and can look on while a run holds the lock. */
export function diagnose(caller: Caller): { healthy: boolean; findings: Finding[] } {
  const result = attempt(() => exclusively(caller, examine) ?? examine(readOnly(caller)));
  const findings: Finding[] = result.ok
    ? result.value
    : [{ level: 'problem', subject: 'Stored data', message: result.error.message }];
  return { healthy: findings.every(({ level }) => level !== 'problem'), findings };
}
