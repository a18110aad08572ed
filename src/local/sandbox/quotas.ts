/** What a free Google account gets. Set one to `Infinity` to lift it. */
export const FREE_QUOTAS = {
  executionMs: 6 * 60_000,
  addOnCallbackMs: 30_000,
  gmailUnitsPerMinute: 6_000,
  fetchesPerDay: 20_000,
  triggerMsPerDay: 90 * 60_000,
  propertyCallsPerDay: 50_000,
  recipientsPerDay: 100,
};

export type Quotas = typeof FREE_QUOTAS;
