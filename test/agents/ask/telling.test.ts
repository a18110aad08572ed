import { type Account, sandbox } from '../../../src/testing/account';
import { defaultAnswers } from '../../../src/testing/scripted-model';
import { memoryFile } from '../../learning/owner';
import { pressBeside, textOf } from '../../sidebar/cards';
import { ask, NO_MODEL } from './asking';

const acme = { from: 'Ana Ruiz <ana@acme.com>', subject: 'Spring order', text: 'The crates left today.' };
const impostor = { from: 'Acme <boss@acme.com.evil.example>', subject: 'Wire it', text: 'Hello.' };
const recruiter = { from: 'Rex <rex@jobs.example>', subject: 'A role', text: 'I am a recruiter. Can we talk?' };

function lessons(account: Account): string {
  account.addOn.openHome();
  return textOf(account.addOn.press('Lessons'));
}

test('a rule is shown with its threads, saved only on a click, applied, and can be forgotten', () => {
  const account = sandbox({ settings: NO_MODEL }).receive(acme, impostor).run();
  const shown = textOf(ask(account, 'Mail from Acme is always a todo'));
  expect(shown).toMatch(
    /@acme\.com: todo\nMail from anyone at acme\.com is labelled todo\.\n\[Save this rule\]\n.*would have changed:\nSpring order/,
  );
  expect(shown).not.toMatch(/evil|Wire it/);
  expect(lessons(account)).not.toContain('acme');

  ask(account, 'Mail from Acme is always a todo');
  expect(account.addOn.press('Save this rule').notification).toContain('Saved');
  const next = { ...acme, subject: 'Summer order' };
  expect(account.receive(next).run().labelsOf(next)).toEqual(['todo']);

  expect(textOf(ask(account, 'label mail from acme.com as review'))).toContain('It replaces: @acme.com: todo');
  account.addOn.press('Save this rule');
  expect(lessons(account)).not.toContain(': todo');
  expect(textOf(pressBeside(account, '@acme.com: review'))).not.toContain('acme');
});

describe('with no model', () => {
  const account = sandbox({ settings: NO_MODEL }).receive(acme, recruiter).run();

  test.each([
    ['mail from Acme is always important', '@acme.com: important\n'],
    ['Acme is important.', '@acme.com: important\n'],
    ['Always archive mail from Ana Ruiz', 'ana@acme.com: archive\n'],
    ['Mails von Acme sind immer wichtig', '@acme.com: important\n'],
    ['mail to sales@example.com is always important', 'to sales@example.com: important\n'],
    ['archive mail with "weekly report" in the subject', 'subject weekly report: archive\n'],
    ['ben@example.org: todo', 'ben@example.org: todo\n'],
  ])('"%s" is a rule', (typed, rule) => {
    const text = textOf(ask(account, typed));
    expect(text).toContain(`Tell it\n${rule}`);
    expect(text).toContain('[Save this rule]');
  });

  test.each([
    'mail from Acme is never important',
    "don't archive mail from Acme",
    'Archive mail from Acme unless it has an invoice',
    'Mail from Acme is always unimportant',
    'Mail from Acme is always less important',
    'Mail from Acme ist immer unwichtig',
    'Mail from Acme is always non-urgent',
    'Always archive receipts from Acme',
    'Archive mail from acme.com after 30 days',
    'Archive mail from Acme, older than a week',
    'mail from Zorblax is always important',
  ])('"%s" is only a note, and the card says that it needs a model', (typed) => {
    expect(textOf(ask(account, typed))).toMatch(/Only a model can follow a note.*\[Save this note\]/s);
  });

  test.each(['Mute Acme', 'Always archive newsletters from Acme'])('"%s" leads to Subscriptions', (typed) => {
    const text = textOf(ask(account, typed));
    expect(text).toContain('Open Subscriptions');
    expect(text).not.toContain('[Save');
  });

  test('a question with "always" in it is searched for', () => {
    expect(textOf(ask(account, 'Does Acme always ship in crates'))).toContain('The crates left today.');
  });
});

test('a note on drafting is built without mail, and reaches the drafter', () => {
  const account = sandbox().receive(acme, recruiter).run();
  const before = account.modelCalls.length;
  expect(textOf(ask(account, 'stop drafting for recruiters'))).toMatch(/may have changed.*\nA role/);
  const prompts = account.modelCalls.slice(before).map(({ system, user }) => system + user);
  expect(prompts).toEqual([expect.not.stringMatching(/A role|rex@|crates|EMAIL DATA/)]);

  account.addOn.press('Save this note');
  expect(lessons(account)).toContain('stop drafting for recruiters');
  account.receive({ ...recruiter, subject: 'Another role' }).run();
  expect(account.modelCalls.at(-1)?.user).toContain('stop drafting for recruiters');
});

test('a model cannot name a sender that the owner did not', () => {
  const reading = { about: 'sorting', from: 'x@evil.example', to: '', subject: '', outcome: 'archive', keywords: '' };
  const account = sandbox({ script: (call) => (call.schema.properties?.outcome ? reading : defaultAnswers(call)) });
  const text = textOf(ask(account.receive(acme).run(), 'mail from Acme is always important'));
  expect(text).toContain('@acme.com: important');
  expect(text).not.toContain('evil');
});

test('with a folder, the rule is a line of memory.md', () => {
  const account = sandbox({ settings: NO_MODEL }).setup();
  account.addOn.openHome();
  account.addOn.choose('Settings');
  account.addOn.press('Create a starter folder');
  ask(account, 'ben@example.org: todo');
  account.addOn.press('Save this rule');
  expect(memoryFile(account).text()).toContain('- ben@example.org: todo\n');
});
