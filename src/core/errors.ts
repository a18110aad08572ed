export type ErrorCode =
  /** A setting, document or template that the owner must fix. */
  | 'setting'
  | 'knowledge'
  /** A scope, API or policy that the owner must grant. */
  | 'permission'
  /** A quota or budget is spent; it lifts by itself. */
  | 'quota'
  /** A service is down or answered nonsense; trying later may work. */
  | 'unavailable'
  /** This execution has no time or Gmail units left; the next one goes on. */
  | 'deadline'
  | 'not-found'
  /** A service turned down this one request, and would again. */
  | 'rejected'
  /** The model gave no usable answer about this one item: refused, cut short, too long or malformed. */
  | 'unanswered'
  /** Another execution holds the lock. */
  | 'busy'
  | 'not-allowed'
  | 'stored-data'
  /** A fault in Mailroom itself, or in an agent. */
  | 'unexpected';

/** The message names the cause and the cure, and never holds a secret. */
export class MailroomError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Epoch milliseconds before which trying again is pointless. */
    readonly retryAt?: number,
    /** Set when it is the model that is down or spent, so that its outage is told apart from one of Google's. */
    readonly service?: 'model',
  ) {
    super(message);
    this.name = 'MailroomError';
  }
}

export function hasCode<Code extends ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is MailroomError & { code: Code } {
  return error instanceof MailroomError && codes.includes(error.code as Code);
}

/** Errors thrown by Apps Script's services are not always instances of `Error`. */
export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}

export type Result<T> = { ok: true; value: T } | { ok: false; error: MailroomError };

export const success = <T>(value: T): Result<T> => ({ ok: true, value });

export const failure = (error: MailroomError): Result<never> => ({ ok: false, error });

export function unwrap<T>(result: Result<T>): T {
  if (!result.ok) throw result.error;
  return result.value;
}

function toMailroomError(error: unknown): MailroomError {
  return error instanceof MailroomError
    ? error
    : new MailroomError('unexpected', `Unexpected error: ${messageOf(error)}`);
}

/** Catches once, around one work item. */
export function attempt<T>(work: () => T): Result<T> {
  try {
    return success(work());
  } catch (error) {
    return failure(toMailroomError(error));
  }
}

/** Gives what `onFailure` makes of the error in place of the work's value. */
export function recovering<T>(work: () => T, onFailure: (error: MailroomError) => T): T {
  const result = attempt(work);
  return result.ok ? result.value : onFailure(result.error);
}

/** For work whose failure is reported elsewhere, or need not be. */
export function orElse<T>(fallback: T, work: () => T): T {
  return recovering(work, () => fallback);
}

/** Whether the fault lies with one item, so that trying it for ever is pointless and the others can go on. */
export function isAboutOneItem(error: MailroomError): boolean {
  return hasCode(error, 'unanswered', 'rejected', 'not-allowed', 'unexpected');
}

/** The same, or the item no longer exists. Either way, waiting will not help. */
export function isItemBadOrGone(error: MailroomError): boolean {
  return isAboutOneItem(error) || error.code === 'not-found';
}

/** The values of all that still exist. Any other failure is thrown. */
export function existing<T>(results: Result<T>[]): T[] {
  return results.filter((result) => result.ok || result.error.code !== 'not-found').map(unwrap);
}

/** An agent or an effect has asked for what it may not have. */
export const notAllowed = (message: string): MailroomError => new MailroomError('not-allowed', message);

export const quotaReached = (): MailroomError =>
  new MailroomError('deadline', "This minute's Gmail quota is used up. Mailroom goes on shortly.");

/** The model gave no usable answer about one item. */
export const unanswered = (why: string): Result<never> => failure(new MailroomError('unanswered', why));
