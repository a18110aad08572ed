/**
 * How many milliseconds each kind of call is assumed to take. The sandbox charges these, and the self-test compares a
 * real account with them.
 */
export const EXPECTED_MS = {
  restCall: 150,
  /** The slow end of what users report. */
  driveWrite: 3000,
  trigger: 120,
  'gmail-app': 120,
  properties: 15,
  cache: 10,
  lock: 10,
  modelCall: 800,
  inputToken: 0.02,
  outputToken: 5,
};
