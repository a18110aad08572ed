/** The time-driven trigger that calls `run`, and the consent that it needs. */
export interface Scheduler {
  isInstalled(): boolean;
  /** Leaves exactly one trigger, and gives the minutes between runs that Google agreed to. */
  install(everyMinutes: number): number;
  remove(): void;
  /** Where the owner can grant the scopes that they withheld, or undefined when all are granted. */
  missingConsentUrl(): string | undefined;
  /** Ends the execution with Google's consent screen, unless every scope is granted. */
  requireConsent(): void;
}
