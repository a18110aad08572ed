import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { API_KEY, sandbox } from '../support/account';
import { httpFailure } from '../support/scripted-model';
import { ownSettings, textOf, typedIn } from './cards';

const newUser = (options = {}) => sandbox({ settings: { GEMINI_API_KEY: undefined }, ...options });

test('every function that the manifest or a button names is in the bundle', () => {
  const read = (path: string) => readFileSync(join(__dirname, '../..', path), 'utf8');
  const named = [
    ...read('dist/apps-script/appsscript.json').matchAll(/Function": "(\w+)"/g),
    ...read('src/sidebar/draw.ts').matchAll(/call\('(\w+)'/g),
  ].map(([, name]) => name);
  const declared = [...read('dist/apps-script/Code.js').matchAll(/^function (\w+)/gm)].map(([, name]) => name);

  expect(named).toHaveLength(5);
  expect(declared).toEqual(expect.arrayContaining(named));
});

test('the first card says where mail goes, on the home page and on a message', () => {
  const account = newUser();
  for (const result of [account.addOn.openHome(), account.addOn.openMessage(account.deliver().id)]) {
    expect(textOf(result)).toMatch(/go to that company.*nothing leaves your Google account/);
    expect(textOf(result)).toContain('unpaid Gemini key');
  }
});

test('a pasted key is checked and kept for this user, and mail is then sorted', () => {
  const account = newUser().receive({ subject: 'Lunch', text: 'Are you free?' });
  account.addOn.openHome();
  const started = account.addOn.press('Start', { provider: 'gemini', key: ` ${API_KEY}\n` });

  expect(started.notification).toContain('runs every hour');
  expect(account.modelCalls).toHaveLength(1);
  expect(ownSettings(account)).toEqual({ GEMINI_API_KEY: API_KEY, MODEL_PROVIDER: 'gemini' });
  expect(account.google.scriptProperties.all()).toEqual({});
  expect(JSON.stringify(started.card)).not.toContain(API_KEY);

  account.addOn.press('Run now');
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
});

test('a key that the provider refuses is not kept, and the other choices are', () => {
  const account = newUser({ script: () => httpFailure(400, 'API key not valid. Please pass a valid API key.') });
  account.addOn.openHome();
  const result = account.addOn.press('Start', { key: 'wrong-key-0123456789', mode: 'dry' });

  expect(textOf(result)).toMatch(/Nothing was saved.*did not accept the API key.*Paste it again/s);
  expect(textOf(result)).not.toContain('_API_KEY');
  expect(typedIn(result, 'mode')).toBe('dry');
  expect(JSON.stringify(result)).not.toContain('wrong-key-0123456789');
  expect(ownSettings(account)).toEqual({});
  expect(account.google.triggers()).toEqual([]);
});

test.each([
  [{ provider: 'openai' }, 'Paste your API key'],
  [{ provider: 'none', key: API_KEY }, 'Choose the company'],
  [{ key: 'two words' }, 'without spaces'],
])('%j does not start', (inputs, message) => {
  const account = newUser();
  account.addOn.openHome();
  expect(textOf(account.addOn.press('Start', inputs))).toContain(message);
  expect(account.google.triggers()).toEqual([]);
});

test('a dry run with no model shows what it would do, and going live does it', () => {
  const account = newUser().receive({ subject: 'Lunch', text: 'Mia, are you free on Friday?' });
  account.addOn.openHome();
  account.addOn.press('Start', { provider: 'none', mode: 'dry' });
  const home = textOf(account.addOn.press('Run now'));

  expect(home).toMatch(/Lunch\nWould label reply_needed/);
  expect(home).toContain('plain rules do the work');
  expect(account.labelsOf('Lunch')).toEqual([]);

  account.addOn.press('Go live');
  account.addOn.press('Run now');
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
  expect(account.modelCalls).toEqual([]);
});

test("with the administrator's key, Start alone is enough", () => {
  const account = sandbox();
  account.addOn.openHome();
  expect(textOf(account.addOn.press('Start'))).toContain('All is well');
  expect(ownSettings(account)).toEqual({});
});

test('withheld scopes are asked for before anything is installed', () => {
  const account = sandbox({ withheldScopes: ['script.scriptapp'] });
  account.addOn.openHome();
  expect(account.addOn.press('Start').notification).toBe('Press Grant access first.');
  expect(account.addOn.press('Grant access').openedUrl).toContain('authorize');

  account.google.withholdScopes([]);
  account.addOn.press('Start');
  expect(account.google.triggers()).toHaveLength(1);
});

test('when Google allows only an hourly trigger, the home card says so', () => {
  const account = sandbox({ hourlyTriggersOnly: true });
  account.addOn.openHome();
  expect(textOf(account.addOn.press('Start'))).toContain('only one run an hour');
  expect(account.google.triggers()).toMatchObject([{ functionName: 'run', everyMinutes: 60 }]);
});

test('two users of one deployment share no key, setting or state', () => {
  const mia = newUser().receive({ subject: 'Private', text: 'Are you free?' });
  const noor = mia.google.addUser({ addresses: [{ address: 'noor@example.com' }] });
  mia.addOn.openHome();
  mia.addOn.press('Start', { key: API_KEY });
  mia.addOn.press('Run now');

  expect(textOf(noor.addOn.openHome())).toContain('Welcome');
  expect(noor.addOn.press('Start').notification).toContain('Paste your API key');
  expect(textOf(noor.addOn.press('Start', { provider: 'none' }))).not.toContain('Private');
  expect(JSON.stringify(noor.userProperties.all())).not.toContain(API_KEY);
  expect(ownSettings(mia).MODEL_PROVIDER).toBe('gemini');
});
