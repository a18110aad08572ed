import { hasCode, MailroomError, messageOf, type Result } from '../core/errors';
import type { Finding } from '../core/ports/platform';

/** Takes what the owner should know, but that stops no work. */
export type Report = (finding: Finding) => void;

export const warning = (subject: string, message: string): Finding => ({ level: 'warning', subject, message });

/** Something that the owner must fix, in the setting or file that `subject` names. */
export class KnowledgeFault extends MailroomError {
  constructor(
    readonly subject: string,
    readonly detail: string,
    line?: number,
  ) {
    super('knowledge', `${subject}${line ? `, line ${line}` : ''}: ${detail}`);
    if (line) this.detail = `Line ${line}: ${detail}`;
  }
}

export function problemOf(error: unknown, subject: string): Finding {
  return error instanceof KnowledgeFault
    ? { level: 'problem', subject: error.subject, message: error.detail }
    : { level: 'problem', subject, message: messageOf(error) };
}

/** What Drive will refuse again is the owner's to fix. An outage keeps its code, and passes by itself. */
export function fromDrive<T>(result: Result<T> | undefined, subject: string): T {
  if (result?.ok) return result.value;
  const error = result?.error ?? new MailroomError('unavailable', 'Drive gave no answer.');
  const { code, message, retryAt } = error;
  if (!hasCode(error, 'not-found', 'permission', 'rejected')) {
    throw new MailroomError(code, `${subject}: ${message}`, retryAt);
  }
  const cure = code === 'rejected' ? '' : 'Check that it exists and that this account may open it. ';
  throw new KnowledgeFault(subject, `It cannot be read. ${cure}${message}`);
}
