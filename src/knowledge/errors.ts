import { hasCode, MailroomError, messageOf, type Result } from '../core/errors';
import type { ServiceFinding } from '../core/ports/platform';

/** Receives findings that the owner should see but that stop no work. */
export type Report = (finding: ServiceFinding) => void;

export const warning = (subject: string, message: string): ServiceFinding => ({ level: 'warning', subject, message });

/** Something that the owner must fix, in the setting or file that `subject` names. */
export class KnowledgeError extends MailroomError {
  constructor(
    readonly subject: string,
    readonly detail: string,
    line?: number,
  ) {
    super('knowledge', `${subject}${line ? `, line ${line}` : ''}: ${detail}`);
    if (line) this.detail = `Line ${line}: ${detail}`;
  }
}

export function problemOf(error: unknown, subject: string): ServiceFinding {
  return error instanceof KnowledgeError
    ? { level: 'problem', subject: error.subject, message: error.detail }
    : { level: 'problem', subject, message: messageOf(error) };
}

/** A permanent refusal from Drive becomes an error for the owner to fix. An outage keeps its code, and is retried. */
export function fromDrive<T>(result: Result<T> | undefined, subject: string): T {
  if (result?.ok) return result.value;
  const error = result?.error ?? new MailroomError('unavailable', 'Drive gave no answer.');
  const { code, message, retryAt } = error;
  if (!hasCode(error, 'not-found', 'permission', 'rejected')) {
    throw new MailroomError(code, `${subject}: ${message}`, retryAt);
  }
  const cure = code === 'rejected' ? '' : 'Check that it exists and that this account may open it. ';
  throw new KnowledgeError(subject, `It cannot be read. ${cure}${message}`);
}
