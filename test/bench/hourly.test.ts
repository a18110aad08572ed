import { FREE_KEY, HOURLY, NARROW_GMAIL, newThreads } from './workloads';

describe('with an hourly trigger', () => {
  test('a thousand threads take four runs', () => {
    expect(newThreads(1000, HOURLY).runs).toBeLessThanOrEqual(4);
  });

  test("five hundred take three, within a free key's limits", () => {
    expect(newThreads(500, FREE_KEY).runs).toBeLessThanOrEqual(3);
  });

  test('five hundred take three when Gmail serves ten calls at once', () => {
    expect(newThreads(500, NARROW_GMAIL).runs).toBeLessThanOrEqual(3);
  });
});
