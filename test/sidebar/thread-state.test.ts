import { DAY, MINUTE } from '../../src/core/time';
import { type Account, START, sandbox, type ThreadRef } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';
import { httpFailure } from '../support/scripted-model';
import { textOf } from './cards';

const question = { subject: 'Lunch', text: 'Mia, are you free on Friday?' };

const open = (account: Account, thread: ThreadRef) =>
  textOf(account.addOn.openMessage(account.messagesOf(thread).at(-1)?.id as string));

describe('a message that is not sorted yet', () => {
  test('is sorted and answered by one button, alone, and not again by the next run', () => {
    const account = sandbox().setup().receive(question, { subject: 'Other' });
    expect(open(account, question)).toContain('Not sorted yet');
    const result = account.addOn.press('Sort and draft now');

    expect(result.notification).toBe('Sorted as reply_needed. The draft is ready.');
    expect(textOf(result)).not.toContain('[Sort and draft now]');
    expect(account.labelsOf('Other')).toEqual([]);
    expect(account.run().drafts()).toHaveLength(1);
    expect(account.modelCalls.filter(({ user }) => user.includes('free on Friday'))).toHaveLength(2);
  });

  test('may be a reply in a sorted thread', () => {
    const account = sandbox().receive({ subject: 'Keys' }).run();
    expect(open(account.receive({ inReplyTo: 'Keys', text: 'Where?' }), 'Keys')).toContain('is not sorted yet');
    account.addOn.press('Sort and draft now');
    expect([account.labelsOf('Keys'), account.drafts().length]).toEqual([['reply_needed'], 1]);
  });

  test('may be older than the backlog', () => {
    const account = sandbox()
      .receive({ subject: 'Old', date: START - 90 * DAY })
      .run(2);
    open(account, 'Old');
    expect(account.addOn.press('Sort and draft now').notification).toBe('Sorted as review.');
  });

  test('says why while the model is down, and is sorted at once when it is back', () => {
    const account = sandbox({ script: () => httpFailure(401) })
      .receive(question)
      .run();
    open(account, question);
    expect(account.addOn.press('Sort and draft now').notification).toContain('did not accept');
    expect(account.answerWith(defaultAnswers).addOn.press('Sort and draft now').notification).toContain('is ready');
  });

  test('has no such button once the owner has decided, or while sorting is off', () => {
    const account = sandbox().receive(question).run();
    account.owner.unlabel(question, 'reply_needed');
    expect(open(account, question)).toMatch(/You took the label off[^[]*\[Done\]\n\[reply_needed\]/);
    expect(open(account.set({ LABEL_ENABLED: 'false' }).receive({ subject: 'New' }), 'New')).not.toContain(' now]');
  });
});

describe('the state of a thread', () => {
  test('that awaits a reply has the day of its nudge, and then the nudge', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } }).setup();
    const sent = account.owner.compose({ to: 'ben@example.org', subject: 'Quote', text: 'Can you send the quote?' });
    expect(open(account.run(), sent)).toMatch(/^awaiting_reply\nYou are waiting .* nudge is due on \w+ \d+ March/);

    const nudged = open(account.advance(7 * DAY).run(), sent);
    expect(nudged).toContain('A nudge has been drafted.');
    expect(nudged).not.toMatch(/Another agent|Not sorted/);
  });

  test('that was just answered is so, before and after the next run', () => {
    const account = sandbox().receive(question).run().advance(MINUTE);
    account.owner.send(account.onlyDraft());
    expect(open(account, question)).toMatch(/^Answered\nYou wrote last/);
    expect(open(account.run(), question)).toMatch(/^Answered\nYou wrote last/);
  });

  test("that was just corrected is the owner's choice, before and after the next run", () => {
    const account = sandbox().receive(question).run();
    account.owner.label(question, 'todo');
    expect(open(account, question)).toContain('todo\nYou chose this. Mailroom had said reply_needed.');
    expect(open(account.run(), question)).toContain('todo\nYou chose this. Mailroom had said reply_needed.');
  });

  test("that was labelled before the install is not called the owner's choice", () => {
    const account = sandbox().receive(question).advance(MINUTE);
    account.owner.label(question, 'todo');
    expect(open(account.run(), question)).toContain('its reason is gone');
  });

  test('that was undone says so', () => {
    const account = sandbox().receive(question).run();
    account.call('undoLastRun');
    expect(open(account, question)).toContain('You undid its label.');
  });
});

describe('a refinement that has to wait', () => {
  function waiting() {
    const account = sandbox().receive(question).run();
    open(account, question);
    account.answerWith(() => httpFailure(503)).addOn.press('Refine', { instruction: 'shorter' });
    return account.answerWith(defaultAnswers).advance(30 * MINUTE);
  }

  test('is shown until it is written', () => {
    const account = waiting();
    expect(open(account, question)).toContain('Your request is waiting for a later run.\nshorter');
    expect(open(account.run(), question)).not.toContain('is waiting');
    expect(account.modelCalls.at(-1)?.user).toContain('shorter');
  });

  test('is cancelled by discarding the draft', () => {
    const account = waiting();
    account.owner.discard(account.onlyDraft());
    expect(open(account, question)).not.toContain('is waiting');
    expect(account.run(2).drafts()).toEqual([]);

    account.addOn.press('Draft a reply');
    expect(account.drafts()).toHaveLength(1);
  });

  test('is cancelled by its button', () => {
    const account = waiting();
    const calls = account.modelCalls.filter(isDrafting).length;
    open(account, question);
    expect(textOf(account.addOn.press('Cancel the request'))).not.toContain('is waiting');
    expect(account.run().modelCalls.filter(isDrafting)).toHaveLength(calls);
  });
});

describe('a summary says what it leaves out', () => {
  function summaryOf(messages: number, text: string, settings = {}) {
    const account = sandbox({ settings }).setup().receive({ subject: 'Long', text });
    for (let count = 1; count < messages; count++) account.receive({ inReplyTo: 'Long', text });
    open(account, 'Long');
    return textOf(account.addOn.press('Summarize thread'));
  }

  test('with no model', () => {
    expect(summaryOf(9, 'The crates came today.', { MODEL_PROVIDER: 'none' })).toContain(
      "6 of the thread's 9 messages",
    );
  });

  test('of a very long thread', () => {
    expect(summaryOf(102, 'Noted.')).toContain("100 of the thread's 102 messages");
  });

  test('of a very long message, and nothing of a short one', () => {
    expect(summaryOf(1, 'The crates came today. '.repeat(1100))).toContain('1 message was read only in part.');
    expect(summaryOf(2, 'Noted.')).not.toMatch(/in part|left out/);
  });
});
