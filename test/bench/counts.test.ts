import { idleRun, newThreads, nthMessage } from './workloads';

test('an idle run with thirty threads waiting on the owner makes six round trips', () => {
  expect(idleRun()).toMatchObject({ roundTrips: 6, gmailUnits: 2, modelCalls: 0 });
});

test('a hundred new threads stay close to the quota floor', () => {
  const { gmailUnits, inputTokens, outputTokens } = newThreads(100);
  expect(gmailUnits).toBeLessThanOrEqual(7700);
  expect(inputTokens + outputTokens).toBeLessThanOrEqual(50_000);
});

test('the 24th message of a thread costs about what the 4th did', () => {
  const [early, late] = [nthMessage(4), nthMessage(24)];
  expect(late.gmailUnits).toBeLessThanOrEqual(early.gmailUnits * 1.1);
  expect(late.inputTokens).toBeLessThanOrEqual(early.inputTokens * 1.3);
});
