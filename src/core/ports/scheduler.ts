/** Google does not tell a trigger's interval, so Mailroom keeps what it knows. Both are in minutes. */
export interface TriggerRecord {
  asked: number;
  granted: number;
  /** Of the last trigger that Mailroom made; empty if it made none. Early versions did not store it. */
  id?: string;
}

export interface TriggerContext {
  /** A card can make only an hourly trigger; the editor may be able to make a faster one. */
  fromCard: boolean;
  known: TriggerRecord | undefined;
  /** The minutes between recent runs. */
  measured?: number | undefined;
}

/** The time-driven trigger that calls `run`, and the consent that it needs. */
export interface Scheduler {
  isInstalled(): boolean;
  /** Leaves exactly one trigger. One that fits is kept, and a faster one becomes hourly only if that is asked for. */
  ensure(everyMinutes: number, context: TriggerContext): TriggerRecord;
  remove(): void;
  /** Where the owner can grant the scopes that every run needs, or undefined when they are granted. */
  missingConsentUrl(): string | undefined;
  /** Ends the execution with Google's consent screen, unless those scopes are granted. */
  requireConsent(): void;
}
