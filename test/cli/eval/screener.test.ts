import { scoreScreener } from '../../../src/cli/eval/screener';
import { openSet } from '../../../src/cli/eval/sets';
import { defaultAnswers, scriptedModel } from '../../../src/testing/scripted-model';

test('a model that takes everything for a pitch is charged with the wanted mail that reached it', () => {
  const ids = ['screener-01', 'screener-19', 'screener-28'];
  const cases = openSet('examples/screener').cases.filter(({ id }) => ids.includes(id));
  const model = scriptedModel((call) =>
    call.system.includes('cold_pitch')
      ? { emails: [{ id: call.emails[0].id, reason: 'Sells.', kind: 'cold_pitch', sure: true }] }
      : defaultAnswers(call),
  );
  expect(
    scoreScreener(cases, { owners: ['mia@example.com'], settings: { GEMINI_API_KEY: 'key' }, model }),
  ).toMatchObject({
    pitchesScreened: { count: 1, of: 1 },
    wantedScreened: { count: 1, of: 2 },
    lost: [{ id: 'screener-19', subject: 'Quick question' }],
  });
});
