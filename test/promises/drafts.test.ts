import { HOUR } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { isDrafting, isSorting } from '../support/default-answers';
import { during, mailFor, question } from './observations';

const drafted = () => sandbox().setup().receive(question).run();
const secondQuestion = { inReplyTo: 'Lunch', text: 'Or is Monday better?' };
const draftingCalls = (account) => account.modelCalls.filter(isDrafting).length;
const texts = (account) => account.drafts().map(({ text }) => text.trim());

test('one question and three runs give one draft, from one model call', () => {
  const account = drafted().run(2);
  expect(account.onlyDraft().text).toContain('Can you come on Friday?');
  expect(draftingCalls(account)).toBe(1);
  expect(account.modelCalls.filter(isSorting)).toHaveLength(1);
  expect(account.sent()).toEqual([]);
});

describe('when Ben writes again', () => {
  test('our untouched draft gives way to one that answers the new message', () => {
    const account = drafted();
    const second = account.deliver(secondQuestion);
    const draft = account.run(2).onlyDraft();
    expect(draft.text).toContain('This answers: Or is Monday better?');
    expect(draft.headers['in-reply-to']).toBe(second.headers['message-id']);
  });

  test('a draft that Mia edited stays, and none is added', () => {
    const account = drafted();
    account.owner.edit(account.onlyDraft(), 'Mine now.');
    expect(texts(account.receive(secondQuestion).run(2))).toEqual(['Mine now.']);
  });

  test('a draft that Mia began stays, and none is added', () => {
    const account = sandbox().setup().receive(mailFor('review', 'Lunch')).run();
    account.owner.beginDraft('Lunch', 'Mine.');
    expect(texts(account.receive(secondQuestion).run(2))).toEqual(['Mine.']);
    expect(draftingCalls(account)).toBe(0);
  });

  test('to say that nothing is needed, our untouched draft goes', () => {
    const account = drafted().receive({ inReplyTo: 'Lunch', text: '[review] Never mind.' }).run();
    expect(account.labelsOf('Lunch')).toEqual(['review']);
    expect(account.drafts()).toEqual([]);
  });
});

describe('a draft that Mia discarded', () => {
  const discarded = () => {
    const account = drafted();
    account.owner.discard(account.onlyDraft());
    return account.run(2);
  };

  test('stays gone, even when the history expires', () => {
    const account = discarded();
    expect(account.drafts()).toEqual([]);
    account.google.mail.expireHistory();
    expect(account.run(2).drafts()).toEqual([]);
    expect(draftingCalls(account)).toBe(1);
  });

  test('is followed by another when new mail comes', () => {
    expect(discarded().receive(secondQuestion).run().onlyDraft().text).toContain('Monday');
  });

  test.each([0, 1])('is made again when she puts the label on again, %i runs after taking it off', (runs) => {
    const account = discarded();
    account.owner.unlabel('Lunch', 'reply_needed');
    account.run(runs).owner.label('Lunch', 'reply_needed');
    expect(account.run().drafts()).toHaveLength(1);
  });
});

describe('when Mia answers', () => {
  test.each([
    ['with our draft', (account) => account.owner.send(account.onlyDraft())],
    ['with our draft, edited', (account) => account.owner.send(account.owner.edit(account.onlyDraft()))],
    ['without our draft', (account) => account.owner.reply('Lunch')],
  ])('%s, the label and the draft go, and her mail is untouched', (_, answer) => {
    const account = sandbox().setup().receive({ subject: 'Lunch', text: '[reply_needed] Lunch is on Friday.' }).run();
    const sent = answer(account);
    account.run(2);
    expect(account.labelsOf('Lunch')).toEqual([]);
    expect(account.drafts()).toEqual([]);
    expect(account.google.mail.message(sent.id)).toMatchObject({ raw: sent.raw, labels: ['SENT'] });
  });

  test('before any run, there is no draft and no reply_needed', () => {
    const account = sandbox().setup().receive(question);
    account.owner.reply('Lunch');
    expect(account.run(2).labelsOf('Lunch')).not.toContain('reply_needed');
    expect(account.drafts()).toEqual([]);
  });

  test('and then puts reply_needed on, it stays', () => {
    const account = sandbox().setup().receive(mailFor('review', 'Lunch')).run();
    account.owner.reply('Lunch');
    account.owner.label('Lunch', 'reply_needed');
    expect(account.run(2).labelsOf('Lunch')).toEqual(['reply_needed']);
  });

  test('beside a draft that she edited, that draft stays', () => {
    const account = drafted();
    account.owner.edit(account.onlyDraft(), 'For later.');
    account.owner.reply('Lunch');
    expect(texts(account.run(2))).toEqual(['For later.']);
  });

  test('by scheduling our draft, it is left alone, and the label goes once it is sent', () => {
    const account = drafted();
    const scheduled = account.owner.schedule(account.onlyDraft(), account.google.now() + HOUR);
    expect(account.run(2).drafts()).toEqual([]);
    expect(account.google.mail.message(scheduled.id).raw).toEqual(scheduled.raw);
    expect(account.advance(HOUR).run().labelsOf('Lunch')).not.toContain('reply_needed');
    expect(account.drafts()).toEqual([]);
  });
});

describe('what happens while the model is thinking wins', () => {
  test.each([
    ['she begins a draft', ({ owner }) => owner.beginDraft('Lunch', 'Mine.'), ['Mine.']],
    ['she answers', ({ owner }) => owner.reply('Lunch'), []],
    ['she takes the label off', ({ owner }) => owner.unlabel('Lunch', 'reply_needed'), []],
    ['she trashes the thread', ({ owner }) => owner.trash('Lunch'), []],
    ['she deletes the thread', ({ owner }) => owner.deleteForever('Lunch'), []],
    ['Ben writes again', (account) => account.receive(secondQuestion), [expect.stringContaining('answers: Or is')]],
  ])('%s', (_, act, expected) => {
    const account = sandbox().setup().receive(question);
    expect(texts(during(account, isDrafting, () => act(account)).run(2))).toEqual(expected);
  });

  test('she edits the draft that was about to be replaced', () => {
    const account = drafted().receive(secondQuestion);
    during(account, isDrafting, () => account.owner.edit(account.onlyDraft(), 'Mine now.')).run(2);
    expect(texts(account)).toEqual(['Mine now.']);
  });

  test('she labels the mail that is being sorted', () => {
    const account = sandbox().setup().receive(question);
    during(account, isSorting, () => account.owner.label('Lunch', 'todo')).run(2);
    expect(account.labelsOf('Lunch')).toEqual(['todo']);
    expect(account.drafts()).toEqual([]);
  });
});

test.each([
  ['replaced', (account) => account.receive(secondQuestion)],
  ['deleted', (account) => account.owner.reply('Lunch')],
])('an edit just before the last look keeps a draft from being %s', (_, prompt) => {
  const account = drafted();
  const { draftId } = account.onlyDraft();
  prompt(account);
  account.attempt(({ name }) => {
    if (name.includes(`/drafts/${draftId}`)) account.owner.edit(draftId, 'Mine now.');
    return undefined;
  });
  expect(texts(account.run())).toEqual(['Mine now.']);
});

test('a thread of 500 messages is sorted and answered in one run, at the price of a short one', () => {
  const account = sandbox();
  const { threadId } = account.deliver({ subject: 'Saga', text: 'It begins.', labels: [] });
  for (let number = 2; number < 500; number++) {
    account.google.mail.deliver(`From: ben@example.org\r\nSubject: Re: Saga\r\n\r\nChapter ${number}.`, {
      threadId,
      labels: [],
    });
  }
  account.setup().receive({ inReplyTo: 'Saga', text: 'How does it end?' }).run();
  expect(account.onlyDraft().text).toContain('How does it end?');
  expect(account.lastExecution.cost.gmailUnits).toBeLessThan(1000);
  expect(account.lastExecution.cost.inputTokens).toBeLessThan(15_000);
});
