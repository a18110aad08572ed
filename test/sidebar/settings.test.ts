import { builtInAgents } from '../../src/agents/built-in';
import { settingGroups } from '../../src/app/setting-groups';
import { fieldsOf } from '../../src/testing/sandbox/cards/add-on';
import { API_KEY, sandbox } from '../support/account';
import { httpFailure } from '../support/scripted-model';
import { duringARun, openGroup, ownSettings, pressBeside, saveSettings, shown, textOf, typedIn } from './cards';

const OWN_KEY = 'my-own-key-9876543210';

test('every declared setting has a field, and saving a card untouched stores nothing', () => {
  const account = sandbox({ settings: { BATCH_SIZE: '10', DEBUG: 'yes', PRESET: 'Founder' } }).setup();
  for (const { title, settings } of settingGroups(builtInAgents)) {
    const fields = fieldsOf(shown(openGroup(account, title)));
    expect(fields.map(({ name }) => name).sort()).toEqual(settings.map(({ name }) => name).sort());
    expect(settings.filter((setting) => !setting.title)).toEqual([]);
    expect(account.addOn.press('Save').notification).toBe('Saved.');
  }
  expect(ownSettings(account)).toEqual({});
});

test("a setting is named in words, with the property's name in its hint, and rare ones come last", () => {
  const [usual, advanced] = shown(openGroup(sandbox().setup(), 'Summarizer')).sections;
  expect(usual.widgets).toContainEqual(
    expect.objectContaining({ title: 'Hour of the digest', hint: expect.stringMatching(/ \(SUMMARIZER_HOUR\)$/) }),
  );
  expect(advanced.header).toBe('Advanced');
  expect(JSON.stringify(advanced)).toContain('SUMMARIZER_DEBUG');
});

test('the list says which agents are off', () => {
  const { addOn } = sandbox({ settings: { ASK_DRY_RUN: 'true' } }).setup();
  addOn.openHome();
  expect(textOf(addOn.press('Settings'))).toMatch(/Screener\nSwitched off\nReply drafter\nAsk\nIn a dry run\n/);
});

test('a value overrides the shared one until it is emptied', () => {
  const account = sandbox({ settings: { SUMMARIZER_HOUR: '6' } }).setup();
  saveSettings(account, 'Summarizer', { SUMMARIZER_HOUR: ' 8 am ', SUMMARIZER_ENABLED: [] });
  expect(ownSettings(account)).toEqual({ SUMMARIZER_HOUR: '8 am', SUMMARIZER_ENABLED: 'false' });

  saveSettings(account, 'Summarizer', { SUMMARIZER_HOUR: '', SUMMARIZER_ENABLED: 'true' });
  expect(ownSettings(account)).toEqual({});
  expect(typedIn(openGroup(account, 'Summarizer'), 'SUMMARIZER_HOUR')).toBe('6');
});

test('wrong values are all named, nothing is saved, and the form keeps what was typed', () => {
  const account = sandbox().setup();
  const inputs = { BATCH_SIZE: '<ten>', BODY_CHARS: '900', LABEL_INSTRUCTIONS: 'ü'.repeat(5000) };
  const result = saveSettings(account, 'Categorizer', inputs);

  expect(textOf(result)).toContain('BATCH_SIZE is "<ten>"; use a whole number from 1 to 50.');
  expect(textOf(result)).toContain('LABEL_INSTRUCTIONS is over 8 KB');
  expect(fieldsOf(shown(result)).slice(0, 2)).toMatchObject([{ name: 'LABEL_INSTRUCTIONS' }, { name: 'BATCH_SIZE' }]);
  expect(typedIn(result, 'BODY_CHARS')).toBe('900');
  expect(ownSettings(account)).toEqual({});
});

test('a personal key is checked, pins its provider, is never shown and can be removed', () => {
  const account = sandbox().setup();
  saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY });
  expect(account.modelCalls.map(({ request }) => request.headers['x-goog-api-key'])).toEqual([OWN_KEY]);

  account.set({ MODEL_PROVIDER: 'gemini' });
  saveSettings(account, 'Model', { DAILY_MODEL_CALLS: '50' });
  expect(ownSettings(account)).toEqual({ GEMINI_API_KEY: OWN_KEY, MODEL_PROVIDER: 'gemini', DAILY_MODEL_CALLS: '50' });
  expect(JSON.stringify(openGroup(account, 'Model'))).not.toMatch(new RegExp(`${OWN_KEY}|${API_KEY}`));

  expect(textOf(pressBeside(account, 'Your key is saved'))).toContain('A shared key is in use.');
  expect(ownSettings(account).GEMINI_API_KEY).toBeUndefined();
});

test('a key that fails its check leaves the working one in place', () => {
  const account = sandbox().setup();
  saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY });
  account.answerWith(() => httpFailure(400, 'API key not valid.'));
  const result = saveSettings(account, 'Model', { GEMINI_API_KEY: 'mistyped-key-0123456789' });

  expect(textOf(result)).toContain('Nothing was saved.');
  expect(JSON.stringify(result)).not.toContain('mistyped-key');
  expect(ownSettings(account).GEMINI_API_KEY).toBe(OWN_KEY);
});

test('a key for one provider with another just chosen goes nowhere', () => {
  const account = sandbox().setup();
  const result = saveSettings(account, 'Model', { MODEL_PROVIDER: 'openai', GEMINI_API_KEY: OWN_KEY });
  expect(result.notification).toContain('The key is for gemini, but MODEL_PROVIDER is openai.');
  expect(account.modelCalls).toEqual([]);
});

test("a key is not sent to another provider's server", () => {
  const settings = { GEMINI_API_KEY: undefined, OPENAI_API_KEY: API_KEY, MODEL_BASE_URL: 'https://api.openai.com/v2' };
  const account = sandbox({ settings });
  account.addOn.openHome();
  const results = [
    account.addOn.press('Start', { provider: 'gemini', key: OWN_KEY }),
    saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY }),
  ];
  for (const { notification, execution } of results) {
    expect(notification).toContain('would be sent to MODEL_BASE_URL');
    expect(execution?.requests).toEqual([]);
  }
});

test('a new interval replaces the trigger', () => {
  const account = sandbox().setup();
  saveSettings(account, 'General', { RUN_EVERY_MINUTES: '60' });
  expect(account.google.triggers()).toMatchObject([{ everyMinutes: 60 }]);
});

test('an interval that a card cannot set keeps the fast trigger, and names the way to it', () => {
  const account = sandbox().setup();
  const result = saveSettings(account, 'General', { RUN_EVERY_MINUTES: '15' });

  expect(result.notification).toContain('still runs every 5 minutes. To change that, run setup in the script editor.');
  expect(textOf(result)).toContain('For every 15 minutes, as you chose, run setup in the script editor.');
  expect(account.setup().google.triggers()).toMatchObject([{ everyMinutes: 15 }]);
});

test('settings saved during a run are kept, and the trigger follows on Repair', () => {
  const account = sandbox().setup().receive({});
  const result = duringARun(account, () => saveSettings(account, 'General', { RUN_EVERY_MINUTES: '60' }));

  expect(result.notification).toContain('until you press Repair');
  expect(ownSettings(account)).toEqual({ RUN_EVERY_MINUTES: '60' });
  account.addOn.press('Repair');
  expect(account.google.triggers()).toMatchObject([{ everyMinutes: 60 }]);
});

test('the starter folder is created, set and linked', () => {
  const account = sandbox().setup();
  account.addOn.openHome();
  account.addOn.press('Settings');
  const created = account.addOn.press('Create a starter folder');

  expect(created.execution?.cost.ms).toBeLessThan(20_000);
  expect(account.addOn.press('Open the folder').openedUrl).toBe(ownSettings(account).MAILROOM_FOLDER_URL);
  expect(account.addOn.press('Reread it now').notification).toBe('Your latest edits now apply.');
});

test('stopping deletes the trigger and the key, and leaves the labels', () => {
  const account = sandbox().receive({ subject: 'Hello' }).run();
  saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY });
  account.addOn.press('Settings');
  account.addOn.press('Stop using Mailroom');

  expect(textOf(account.addOn.press('Stop and delete'))).toContain('Welcome');
  expect([account.google.triggers(), account.google.userProperties.all()]).toEqual([[], {}]);
  expect(account.labelsOf('Hello')).toEqual(['review']);
});
