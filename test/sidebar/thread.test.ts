import type { Card } from '../../src/testing/sandbox';
import { type AccountOptions, type Email, sandbox } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';
import { httpFailure, type ModelScript } from '../support/scripted-model';
import { duringARun, shown, textOf, typedIn } from './cards';

const question = { subject: 'Lunch', text: 'Mia, are you free on Friday?' };
const notice = { subject: 'Keys', text: 'I left the keys with Ana.' };

function opened(email: Email, options?: AccountOptions) {
  const account = sandbox(options).setup();
  const message = account.deliver(email);
  return { account, message, addOn: account.addOn, first: account.run().addOn.openMessage(message.id) };
}

const drafting =
  (body: string): ModelScript =>
  (call) => ({ ...defaultAnswers(call), ...(isDrafting(call) && { body }) });

describe('the label', () => {
  test('is shown with its reason', () => {
    expect(textOf(opened(notice).first)).toContain('review\nThe script says so.');
  });

  test('is corrected by one click, for good, and the agents react', () => {
    const { account, addOn } = opened(notice);
    expect(textOf(addOn.press('reply_needed'))).toContain('reply_needed\nYou chose this');
    expect(account.drafts()).toHaveLength(1);

    addOn.press('todo');
    expect(account.run(2).labelsOf(notice)).toEqual(['todo']);
    expect(account.drafts()).toEqual([]);
  });

  test('is the one just given in Gmail, before any run has seen it', () => {
    const { account, addOn, message } = opened(notice);
    account.owner.label(notice, 'summarize');
    expect(textOf(addOn.openMessage(message.id))).toContain('summarize\nYou chose this');
  });

  test('can be corrected to one that the owner had deleted', () => {
    const { account, addOn } = opened(notice);
    account.owner.deleteLabel('todo');
    addOn.press('todo');
    expect(account.labelsOf(notice)).toEqual(['todo']);
  });

  test('is not changed in a dry run', () => {
    const { account, addOn, first } = opened(notice, { settings: { DRY_RUN: 'true' } });
    expect(textOf(first)).toContain('The dry run would label it review.');
    expect(addOn.press('todo').notification).toContain('dry run');
    expect(account.labelsOf(notice)).toEqual([]);
  });

  test("is shown from Mailroom's own records while Gmail is over its quota", () => {
    const { account, message } = opened(notice);
    account.google.injectFaults(({ kind }) => (kind === 'fetch' ? { kind: 'status', status: 403 } : undefined));
    expect(textOf(account.addOn.openMessage(message.id))).toMatch(/review\nThe script says so.*Gmail is busy/s);
  });

  test('is not offered for a digest, which opens the home card', () => {
    const { account, addOn } = opened({ subject: '[summarize] News' });
    account.call('runEmailSummarizer');
    expect(textOf(addOn.openMessage(account.sent()[0]?.id as string))).toContain('All is well');
  });

  test('is found when the thread id is of a kind that does not convert', () => {
    const { account, message } = opened(notice);
    const gmail = { messageId: message.id, threadId: 'thread-a:r-4417' };
    expect(JSON.stringify(account.call('onMessage', { gmail }) as Card[])).toContain('The script says so.');
  });
});

describe('a draft', () => {
  test('is written to an instruction, refined in turns that outlive the card, and opened', () => {
    const { account, addOn, message } = opened(notice);
    addOn.press('Draft a reply', { instruction: 'decline politely' });
    expect(account.modelCalls.at(-1)?.user).toContain('decline politely');

    account.answerWith(drafting('No, thanks.'));
    expect(typedIn(addOn.press('Refine', { instruction: 'shorter' }), 'instruction')).toBe('');
    const reopened = textOf(account.run().addOn.openMessage(message.id));

    expect(reopened).toContain('No, thanks.');
    expect(reopened).toContain('You asked\ndecline politely\nYou asked\nshorter');
    expect(account.onlyDraft().text).toContain('No, thanks.');
    expect(addOn.press('Open in Gmail').openedDraftId).toBe(account.onlyDraft().draftId);
  });

  test('has its invented price flagged and its gap asked about', () => {
    const { account, addOn, first } = opened(question, { script: drafting('It costs $45. Come at [time of lunch].') });
    expect(textOf(first)).toContain('$45\nNo source found.');
    expect(textOf(first)).toContain('Missing: time of lunch');

    addOn.press('Refine', { gap0: 'half past twelve' });
    expect(account.modelCalls.at(-1)?.user).toContain('For [time of lunch]: half past twelve');
  });

  test('with markup in it stays text', () => {
    const body = 'See <a href="x">this</a> & <img src=x>';
    const { first } = opened(question, { script: drafting(body) });
    expect(textOf(first)).toContain(body);
    expect(JSON.stringify(shown(first))).not.toMatch(/<a |<img/);
  });

  test('that the owner has edited is theirs, even for a card opened before', () => {
    const { account, addOn } = opened(question);
    account.owner.edit(account.onlyDraft());
    const result = addOn.press('Refine', { instruction: 'shorter' });

    expect(textOf(result)).toContain('The draft in this thread is yours.');
    expect(account.onlyDraft().text).toContain('In my own words.');
  });

  test('asked for during a run keeps what was typed', () => {
    const { account, addOn } = opened(notice);
    const result = duringARun(account, () => addOn.press('Draft a reply', { instruction: 'thank him' }));

    expect(textOf(result)).toContain('in the middle of a run');
    expect(typedIn(result, 'instruction')).toBe('thank him');
    expect(addOn.press('Draft a reply').notification).toBe('The draft is ready.');
  });

  test('asked for during an outage is written later', () => {
    const { account, addOn } = opened(notice);
    account.answerWith(() => httpFailure(503));
    const result = addOn.press('Draft a reply', { instruction: 'thank him' });
    expect(result.notification).toMatch(/later run|next run/);
    expect(result.execution?.cost.ms).toBeLessThan(24_000);

    expect(account.answerWith(defaultAnswers).run().drafts()).toHaveLength(1);
  });

  test('is neither made nor queued while the drafter is off', () => {
    const { account, addOn } = opened(notice);
    account.set({ REPLY_DRAFTER_ENABLED: 'false' });
    const result = addOn.press('Draft a reply');

    expect(result.notification).toContain('switched off');
    expect(textOf(result)).not.toContain('[Draft a reply]');
    expect(account.set({ REPLY_DRAFTER_ENABLED: undefined }).run().drafts()).toEqual([]);
  });

  test('to a sender who takes no replies is declined with the reason', () => {
    const { account, addOn } = opened({ ...notice, from: 'noreply@example.org' });
    expect(addOn.press('Draft a reply').notification).toMatch(/^No draft was made\. .+/);
    expect(account.drafts()).toEqual([]);
  });

  test('needs an instruction to be refined, of at most 500 characters', () => {
    const { addOn } = opened(question);
    expect(addOn.press('Refine').notification).toBe('Say what should change.');
    const result = addOn.press('Refine', { instruction: 'x'.repeat(501) });
    expect(result.notification).toContain('500 or fewer');
    expect(typedIn(result, 'instruction')).toHaveLength(501);
  });
});

describe('the summary', () => {
  test("reads the whole thread but no draft, after the owner's instructions, and is counted", () => {
    const { account, addOn, message } = opened(question, { settings: { SUMMARIZER_INSTRUCTIONS: 'Be terse.' } });
    account.receive({ inReplyTo: question, text: 'Or Monday?' });
    account.answerWith(() => ({ summary: 'Ben wants <lunch> at https://evil.example/x', open: ['Pick a day'] }));
    addOn.openMessage(message.id);
    const text = textOf(addOn.press('Summarize thread'));

    expect(text).toContain('Ben wants <lunch> at [link]\nPick a day');
    expect(account.modelCalls.at(-1)?.emails.map((email) => email.text)).toEqual([question.text, 'Or Monday?']);
    expect(account.modelCalls.at(-1)?.user).toMatch(/Be terse\..*=== CONTEXT.*=== EMAIL DATA/s);
    expect(textOf(addOn.openHome())).toContain(`${account.modelCalls.length} calls`);
  });

  test('is the lead sentences with no model, and says so', () => {
    const { account, addOn, first } = opened(question, { settings: { MODEL_PROVIDER: 'none' } });
    const text = textOf(addOn.press('Summarize thread'));

    expect(textOf(first)).toContain('You chose no model');
    expect(text).toMatch(/Ben Ortiz: .*free on Friday\?\nYou chose no model/);
    expect(account.modelCalls).toEqual([]);
  });
});

test('a draft comes before the other labels, under a word on the file that it was written without', () => {
  const attachments = [{ filename: 'lease.pdf', mimeType: 'application/pdf', content: 'damaged' }];
  const account = sandbox().setup();
  const { id } = account.deliver({
    text: 'Mia, can we meet about the attached lease? I have some doubts.',
    attachments,
  });
  const text = textOf(account.run().addOn.openMessage(id));
  expect(text.match(/"lease.pdf" was not read/g)).toHaveLength(1);
  expect(text).toMatch(/was not read.*This answers.*\[todo\]/s);
});

test('a thread can be summarized while a run is going', () => {
  const account = sandbox().setup();
  const { id } = account.deliver({ text: 'When?' });
  account.addOn.openMessage(id);
  expect(textOf(duringARun(account, () => account.addOn.press('Summarize thread')))).toContain('This thread in short');
});

test("a model's words stay text on a button, and so do typed ones in a toast", () => {
  const account = sandbox();
  const { id } = account.deliver({ text: 'Are you free?' });
  const body = 'Shall I come? [<s>yes / <b>no]';
  account.answerWith((call) => ({ ...defaultAnswers(call), ...(isDrafting(call) && { body }) })).run();

  expect(textOf(account.addOn.openMessage(id))).toContain('[‹s›yes]\n[‹b›no]');
  expect(account.addOn.press('Remind me on…', { remindOn: '<b>1 < 2' }).notification).toContain('"‹b›1 < 2"');
});
