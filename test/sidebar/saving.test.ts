import { widgetsOf } from '../../src/testing/sandbox/cards/card-service';
import { sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import { httpFailure, type ModelScript } from '../support/scripted-model';
import { openGroup, ownSettings, saveSettings, shown, textOf, typedIn } from './cards';

const OWN_KEY = 'my-own-key-9876543210';
const DEAD_LINK = 'https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345';

const withoutModel: ModelScript = (call) =>
  call.model === 'gemini-nine' ? httpFailure(404, 'Not found.') : defaultAnswers(call);

describe('what was typed', () => {
  test('in a key field beside a wrong number is said to be lost, again if the next save lacks it', () => {
    const account = sandbox().setup();
    const refused = saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY, DAILY_MODEL_CALLS: 'lots' });
    expect(textOf(refused)).toContain('GEMINI_API_KEY was not kept. Paste it again.');
    expect(JSON.stringify(refused.card)).not.toContain(OWN_KEY);

    const corrected = account.addOn.press('Save', { DAILY_MODEL_CALLS: '50' });
    expect(corrected.notification).toContain('but not the key');
    expect(account.addOn.press('Save', { GEMINI_API_KEY: OWN_KEY }).notification).toMatch(/^Saved\./);
    expect(ownSettings(account)).toMatchObject({ GEMINI_API_KEY: OWN_KEY, DAILY_MODEL_CALLS: '50' });
  });

  test('stays in its field when a key is removed', () => {
    const account = sandbox().setup();
    saveSettings(account, 'Model', { GEMINI_API_KEY: OWN_KEY });
    openGroup(account, 'Model');
    const removed = account.addOn.press('Remove', { DAILY_MODEL_CALLS: '50', OPENAI_API_KEY: OWN_KEY });

    expect(typedIn(removed, 'DAILY_MODEL_CALLS')).toBe('50');
    expect(textOf(removed)).toContain('OPENAI_API_KEY was not kept');
    expect(ownSettings(account)).toEqual({ MODEL_PROVIDER: 'gemini' });
  });

  test('as a webhook is not said to be lost once its test has saved it', () => {
    const account = sandbox().setup();
    const NOTIFY_URL = 'https://hooks.slack.com/services/T0/B0/abc';
    openGroup(account, 'Notify');
    expect(textOf(account.addOn.press('Send a test notice', { NOTIFY_URL: 'slack' }))).toContain('was not kept');

    expect(textOf(account.addOn.press('Send a test notice', { NOTIFY_URL }))).not.toContain('was not kept');
    expect(account.addOn.press('Save').notification).toBe('Saved.');
    expect(ownSettings(account)).toEqual({ NOTIFY_URL });
  });

  test('as an instruction stays when the label is corrected', () => {
    const account = sandbox().setup();
    const { id } = account.deliver();
    account.run().addOn.openMessage(id);
    expect(typedIn(account.addOn.press('todo', { instruction: 'thank him' }), 'instruction')).toBe('thank him');
  });
});

test.each([
  ['Categorizer', 'LABEL_RULES', 'ben@example.org: urgent', 'names the label "urgent"'],
  ['Categorizer', 'LABEL_RULES', 'ben: todo', 'has the line "ben: todo"'],
  ['Model', 'MODEL', 'gemini-nine', 'has no model "gemini-nine"'],
  ['Model', 'MODEL_PROVIDER', 'openai', 'OPENAI_API_KEY is not set'],
  ['Reply drafter', 'REPLY_DRAFTER_MODEL', 'gemini-nine', 'Set REPLY_DRAFTER_MODEL'],
  ['General', 'MAILROOM_FOLDER_URL', DEAD_LINK, 'cannot be read'],
  ['Knowledge', 'GLOBAL_KNOWLEDGE_FOLDER_URL', DEAD_LINK, 'cannot be read'],
  ['Summarizer', 'SUMMARIZER_KNOWLEDGE_FOLDER_URL', DEAD_LINK, 'cannot be read'],
  ['Categorizer', 'LABEL_INSTRUCTIONS_URL', DEAD_LINK, 'cannot be read'],
  ['Categorizer', 'LABEL_INSTRUCTIONS', 'I am {{ owner.nmae }}.', 'nmae'],
])('under %s, %s = %j is refused there and then', (title, name, value, complaint) => {
  const account = sandbox({ script: withoutModel }).setup();
  const result = saveSettings(account, title, { [name]: value });

  expect(textOf(result)).toContain('Nothing was saved.');
  expect(textOf(result)).toContain(complaint);
  expect(typedIn(result, name)).toBe(value);
  expect(ownSettings(account)).toEqual({});
});

test('a good rule, model and folder are saved', () => {
  const account = sandbox({ script: withoutModel }).setup();
  const values = { LABEL_RULES: 'ben@example.org: To-do', LABEL_MODEL: 'gemini-ten' };
  const LABEL_KNOWLEDGE_FOLDER_URL = account.drive.addFolder('Facts').url;
  saveSettings(account, 'Categorizer', { ...values, LABEL_KNOWLEDGE_FOLDER_URL });
  expect(ownSettings(account)).toEqual({ ...values, LABEL_KNOWLEDGE_FOLDER_URL });
});

test('a link is saved while Drive is down, and said to be unchecked', () => {
  const account = sandbox().setup();
  const { url } = account.drive.addFolder('Facts');
  account.google.injectFaults(({ name }) => (name.includes('drive') ? { kind: 'status', status: 503 } : undefined));
  const result = saveSettings(account, 'Knowledge', { GLOBAL_KNOWLEDGE_FOLDER_URL: url });

  expect(result.notification).toMatch(/^Saved\. The documents were not checked/);
  expect(result.execution?.cost.ms).toBeLessThan(24_000);
});

test('a folder with a broken document is saved, and the document is named', () => {
  const account = sandbox().setup();
  const { drive } = account;
  const { id, url } = drive.addFolder('Mailroom');
  const parent = drive.addFolder('reply-drafter', drive.addFolder('agents', id).id).id;
  drive.addFile({ name: 'soul.md', parent, content: '{{ owner.nmae }}' });
  expect(saveSettings(account, 'General', { MAILROOM_FOLDER_URL: url }).notification).toMatch(/^Saved\..*soul\.md/);
});

test('the choice of a dry run is the first field of the welcome card, and Start comes after it', () => {
  const card = shown(sandbox().addOn.openHome());
  const types = widgetsOf(card).map((widget) => ('fieldName' in widget ? widget.fieldName : widget.type));
  expect(card.fixedFooter).toBeUndefined();
  expect(types.indexOf('mode')).toBe(1);
  expect(types.indexOf('buttonSet')).toBeGreaterThan(types.indexOf('key'));
});
