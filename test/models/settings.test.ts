import { parseSetting, settingsFrom } from '../../src/core/settings/setting';
import { chooseProvider, modelSettings } from '../../src/models/settings';
import { rig } from './rig';

const base = 'https://llm.example/v1';

test.each([
  [{}, undefined],
  [{ GEMINI_API_KEY: ' ' }, undefined],
  [{ MODEL_PROVIDER: ' None ', GEMINI_API_KEY: 'g' }, 'none'],
  [{ MODEL_PROVIDER: 'OpenAI', GEMINI_API_KEY: 'g' }, 'openai'],
  [{ ANTHROPIC_API_KEY: 'a' }, 'anthropic'],
  [{ MODEL_BASE_URL: base }, 'openai'],
  [{ MODEL_BASE_URL: base, ANTHROPIC_API_KEY: 'a' }, 'anthropic'],
  [{ GEMINI_API_KEY: 'g', OPENAI_API_KEY: 'o' }, 'gemini'],
  [{ GEMINI_API_KEY: 'g', OPENAI_API_KEY: 'o', MODEL_BASE_URL: base }, 'openai'],
  [{ GEMINI_API_KEY: 'g', ANTHROPIC_API_KEY: 'a', MODEL: 'claude-sonnet-5-6' }, 'anthropic'],
])('%j means %s', (values, provider) => expect(chooseProvider(settingsFrom(values))).toBe(provider));

test.each([
  `${base}/`,
  `${base}/chat/completions/`,
  `${base}/messages`,
  `${base}/models/gemini-4-neon:generateContent?key=secret`,
  ' "HTTPS://LLM.example/v1" ',
  'llm.example/v1',
])('the base URL %s is understood', (typed) => expect(parseSetting(modelSettings.baseUrl, typed)).toBe(base));

test.each([
  [{}, 'No model is set up'],
  [{ MODEL_PROVIDER: 'anthropic', GEMINI_API_KEY: 'g' }, 'ANTHROPIC_API_KEY is not set'],
  [{ MODEL_BASE_URL: 'https://api.openai.com/v1' }, 'OPENAI_API_KEY is not set'],
  [{ MODEL_PROVIDER: 'vertex' }, 'GOOGLE_CLOUD_PROJECT'],
  [{ MODEL_PROVIDER: 'vertex', GOOGLE_CLOUD_LOCATION: 'llm.example/' }, 'GOOGLE_CLOUD_LOCATION is "llm.example/"'],
  [{ MODEL_BASE_URL: 'ollama' }, 'MODEL_BASE_URL is "ollama"'],
  [{ MODEL_BASE_URL: 'https://mia:hunter2@llm.example/v1' }, 'MODEL_BASE_URL holds a password;'],
])('%j is refused with its cure', (values, words) => {
  const models = rig(values).execution();
  expect(() => models.forAgent()).toThrow(words);
  expect(models.pausedBy()).toMatchObject({ code: 'setting', message: expect.stringContaining(words) });
});

test('none gives an agent no model, and no reason to wait', () => {
  const models = rig({ MODEL_PROVIDER: 'none' }).execution();
  expect([models.forAgent(), models.pausedBy(), models.describe().provider]).toEqual([undefined, undefined, 'none']);
});

test("a model is described without Google's prefix, even before its key is set", () => {
  expect(rig({ MODEL_PROVIDER: 'gemini', MODEL: 'models/gemini-4-neon' }).execution().describe()).toEqual({
    provider: 'gemini',
    model: 'gemini-4-neon',
    host: 'generativelanguage.googleapis.com',
  });
});
