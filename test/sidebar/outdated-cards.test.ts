// A card stays open, in this tab or another, while runs and other clicks change what it shows.
import type { AddOnResult, FormInputs } from '../../src/testing/sandbox';
import { type Account, sandbox } from '../support/account';
import { openGroup, ownSettings, saveSettings, textOf, typedIn } from './cards';

const QUESTION = { subject: 'Lunch', text: 'Are you free?' };

/** Gives a function that presses a button on the card that is showing now, whatever has happened since. */
function keepOpen({ addOn }: Account, messageId?: string): (text: string, inputs?: FormInputs) => AddOnResult {
  const cards = addOn.cards();
  return (text, inputs) => {
    addOn.switchTab(cards, messageId);
    return addOn.press(text, inputs);
  };
}

function openSorted(account: Account, mail = QUESTION): ReturnType<typeof keepOpen> {
  const { id } = account.deliver(mail);
  account.run().addOn.openMessage(id);
  return keepOpen(account, id);
}

describe('a draft', () => {
  test('gets an answer in one gap only, though Fill in is pressed twice', () => {
    const account = sandbox({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } });
    const press = openSorted(account, { subject: 'Lunch', text: 'Mia, are you free on Monday? What does it cost?' });
    press('Fill in', { gap0: 'Yes, I am.' });
    const second = press('Fill in', { gap0: 'Yes, I am.' });

    expect(account.onlyDraft().text.match(/Yes, I am/g)).toHaveLength(1);
    expect(second.notification).toContain('The draft had changed');
    expect(typedIn(second, 'gap0')).toBe('');
    account.addOn.press('Fill in', { gap0: 'Ten pounds.' });
    expect(account.onlyDraft().text).toMatch(/Yes, I am.*Ten pounds/s);
  });

  test('is refined once, and the instruction stays for another try', () => {
    const account = sandbox();
    const press = openSorted(account);
    press('Refine', { instruction: 'shorter' });
    const calls = account.modelCalls.length;

    expect(typedIn(press('Refine', { instruction: 'shorter' }), 'instruction')).toBe('shorter');
    expect(account.modelCalls).toHaveLength(calls);
  });

  test('that the owner asked for is not replaced from a card that showed none', () => {
    const account = sandbox();
    const press = openSorted(account, { subject: 'Podcast', text: 'Join our show.' });
    press('Draft a reply', { instruction: 'decline politely' });
    const draft = account.onlyDraft();

    expect(textOf(press('Draft a reply'))).toMatch(/The draft had changed.*decline politely/s);
    expect(account.onlyDraft()).toEqual(draft);
  });
});

test('Done does not close mail that came after the card was opened, until it is pressed again', () => {
  const account = sandbox();
  const press = openSorted(account);
  account.advance(60_000).receive({ inReplyTo: 'Lunch', text: 'And can you pay?' }).run();

  expect(textOf(press('Done'))).toContain('This thread has new mail');
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
  account.addOn.press('Done');
  expect(account.labelsOf('Lunch')).toEqual([]);
});

test('Save changes only what was changed on its card, and so ends no dry run that began in another tab', () => {
  const account = sandbox().run();
  openGroup(account, 'General');
  const press = keepOpen(account);
  const meanwhile = { DRY_RUN: 'true', WORKING_DAYS: 'Mon-Thu', RUN_EVERY_MINUTES: '15' };
  saveSettings(account, 'General', { ...meanwhile, OWNER_NAME: 'M' });

  press('Save', { OWNER_NAME: 'Mia' });
  expect(ownSettings(account)).toEqual({ ...meanwhile, OWNER_NAME: 'Mia' });
});

test.each(['Run now', 'Pause', 'Digest now', 'Undo last run'])(
  'once Mailroom is stopped, "%s" neither reads mail nor starts it again',
  (text) => {
    const account = sandbox().receive(QUESTION).run();
    account.addOn.openHome();
    const press = keepOpen(account);
    account.addOn.choose('Settings');
    account.addOn.press('Stop using Mailroom');
    account.addOn.press('Stop and delete');
    const calls = account.receive({ subject: 'Private', text: 'Can you call?' }).modelCalls.length;

    expect(textOf(press(text))).toMatch(/^Welcome.*Mailroom is stopped/s);
    expect(account.modelCalls).toHaveLength(calls);
    expect(textOf(account.addOn.press('Start'))).toContain('All is well');
  },
);
