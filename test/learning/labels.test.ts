import { sandbox } from '../support/account';
import { isSorting } from '../support/default-answers';
import { correct, DAY, memoryFile, newsletter, sortedAs, swap, withFolder } from './owner';

const sortings = (account) => account.modelCalls.filter(isSorting);
const lastPrompt = (account) => sortings(account).at(-1).user;

function taught(account = sandbox(), mail = newsletter) {
  correct(account, mail(), 'todo');
  correct(account, mail(), 'todo');
  return account;
}

describe('a list or an automated sender', () => {
  test('is sorted by code after two like corrections, and not after one', () => {
    const account = sandbox();
    correct(account, newsletter(), 'todo');
    const second = newsletter();
    expect(sortedAs(account, second)).toEqual(['summarize']);

    swap(account, second, 'todo');
    const calls = sortings(account).length;
    expect(sortedAs(account, newsletter())).toEqual(['todo']);
    expect(sortings(account)).toHaveLength(calls);
    expect(account.logs().join()).toContain('you twice moved mail from list news.example.org to todo');
    expect(sortedAs(account, newsletter('other.example.org'))).toEqual(['summarize']);
  });

  test('is learnt from a swap over two runs, and from one after the digest', () => {
    const [slow, digested] = [newsletter(), newsletter()];
    const account = sandbox().receive(slow, digested).run();
    account.owner.unlabel(slow, 'summarize');
    account.run().owner.label(slow, 'review');
    account.run().call('runEmailSummarizer');
    expect(account.labelsOf(digested)).toEqual(['summarized']);
    account.owner.label(digested, 'review');
    expect(sortedAs(account, newsletter())).toEqual(['review']);
  });

  test('is learnt from a correction that new mail in the thread followed before the next run', () => {
    const account = sandbox();
    correct(account, newsletter(), 'todo');
    const second = newsletter();
    swap(account.receive(second).run(), second, 'todo');
    account.receive(newsletter(undefined, { inReplyTo: second })).run();
    expect(account.labelsOf(second)).toEqual(['todo']);
  });

  test.each([
    ['labels that are only taken off', (account, mail) => account.receive(mail).run().owner.unlabel(mail, 'summarize')],
    ["a filter's labels", (account, mail) => account.receive(mail).owner.label(mail, 'todo')],
    ['undone runs', (account, mail) => account.receive(mail).run().call('undoLastRun')],
    [
      'corrections that were changed back',
      (account, mail) => swap(account, correct(account, mail, 'todo'), 'summarize'),
    ],
  ])('gets no rule from %s', (_what, act) => {
    const account = sandbox().setup();
    for (const mail of [newsletter(), newsletter()]) {
      act(account, mail);
      account.run();
    }
    expect(sortedAs(account, newsletter())).toEqual(['summarize']);
  });

  test('gets no rule from two corrections in one thread', () => {
    const account = sandbox();
    const first = correct(account, newsletter(), 'todo');
    correct(account, newsletter(undefined, { inReplyTo: first }), 'todo');
    expect(sortedAs(account, newsletter())).toEqual(['summarize']);
  });

  test('keeps its rule when finished tasks are cleared, and loses it by one contrary correction', () => {
    const account = taught();
    const finished = newsletter();
    account.receive(finished).run().owner.unlabel(finished, 'todo');
    expect(sortedAs(account, newsletter())).toEqual(['todo']);

    correct(account, newsletter(), 'review');
    expect(sortedAs(account, newsletter())).toEqual(['summarize']);
    correct(account, newsletter(), 'review');
    expect(sortedAs(account, newsletter())).toEqual(['review']);
  });

  test('loses its rule when one of the two corrections is changed back', () => {
    const account = sandbox();
    const first = correct(account, newsletter(), 'todo');
    correct(account, newsletter(), 'todo');
    swap(account, first, 'summarize');
    expect(sortedAs(account, newsletter())).toEqual(['summarize']);
  });

  test('does not decide about a person who writes from the same address', () => {
    const alert = () => ({ from: 'ops@example.net', headers: { 'Auto-Submitted': 'auto-generated' } });
    const account = taught(sandbox(), alert);
    expect(sortedAs(account, alert())).toEqual(['todo']);
    expect(sortedAs(account, { from: 'ops@example.net', text: 'Lunch?' })).toEqual(['reply_needed']);
  });

  test('cannot write into memory.md through its list id', () => {
    const account = taught(withFolder(), () => newsletter('x.example, boss@example.com'));
    expect(memoryFile(account).text()).toBe('');
    expect(sortedAs(account, { from: 'boss@example.com' })).toEqual(['review']);
  });
});

describe('a learnt rule in memory.md', () => {
  test('is a dated line, and once deleted stays deleted', () => {
    const account = taught(withFolder());
    expect(memoryFile(account).text()).toBe('- 2026-03-10 list news.example.org: todo\n');
    memoryFile(account).edit(() => '');
    taught(account);
    expect(memoryFile(account).text()).toBe('');
    expect(sortedAs(account, newsletter())).toEqual(['summarize']);
  });

  test("is the owner's once edited, and no correction changes it", () => {
    const account = taught(withFolder());
    memoryFile(account).edit((text) => text.replace('todo', 'review'));
    taught(account);
    expect(memoryFile(account).text()).toBe('- 2026-03-10 list news.example.org: review\n');
    expect(sortedAs(account, newsletter())).toEqual(['review']);
  });

  test('is written exactly once, wherever the run dies', () => {
    for (let index = 0, killed = true; killed; index++) {
      const account = withFolder({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } });
      const mails = [newsletter(), newsletter()];
      account.receive(...mails).run();
      for (const mail of mails) swap(account, mail, 'todo');
      let writes = 0;
      account.attempt(({ write, kind }) =>
        write && kind !== 'cache' && writes++ === index ? { kind: 'kill-after' } : undefined,
      );
      killed = writes > index;
      expect(memoryFile(account.advance(DAY / 24).run()).text()).toBe('- 2026-03-10 list news.example.org: todo\n');
    }
  });
});

describe('a person', () => {
  test('never gets a rule: their corrections are examples, shown only with mail that they bear on', () => {
    const account = sandbox();
    for (const subject of ['Rota for May', 'Rota for June']) correct(account, { subject }, 'todo');
    expect(sortedAs(account, { subject: 'Rota for July' })).toEqual(['review']);
    expect(lastPrompt(account)).toContain('"subject":"Rota for June","youChose":"review","ownerChose":"todo"');
    expect(lastPrompt(account.receive({ from: 'zoe@example.net' }).run())).not.toContain('CORRECTIONS');
    expect(JSON.stringify(account.google.userProperties.all())).not.toContain('Rota');
  });

  test('gives a weaker example when a label is only taken off', () => {
    const mail = { subject: 'Photos' };
    const account = sandbox().receive(mail).run();
    account.owner.unlabel(mail, 'review');
    expect(lastPrompt(account.run().receive({}).run())).toContain('"youChose":"review","ownerChose":"no label"');
  });

  test('gives none when the owner answers, whenever the label comes off and whatever follows it', () => {
    const [before, after, followed] = [{ text: 'Lunch?' }, { text: 'Tea?' }, { text: 'Dinner?' }];
    const account = sandbox().receive(before, after, followed).run();
    account.owner.unlabel(before, 'reply_needed');
    account.run();
    for (const mail of [before, after, followed]) account.owner.reply(mail);
    account.owner.unlabel(after, 'reply_needed');
    account.run().owner.label(followed, 'todo');
    expect(lastPrompt(account.run().receive({}).run())).not.toContain('CORRECTIONS');
  });
});

test('what is learnt from many corrections stays within its room', () => {
  const account = sandbox({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } });
  const list = (number) => newsletter(`${'long-name-'.repeat(10)}${number}.example.org`);
  for (let round = 0; round < 3; round++) {
    const mails = Array.from({ length: 40 }, (_, at) => list(20 * round + (at >> 1)));
    account.receive(...mails).run();
    for (const mail of mails) swap(account, mail, 'todo');
    account.run();
  }
  const stored = Object.values(account.google.userProperties.all()).filter((value) => value.startsWith('[['));
  const own = stored.flatMap((shard) => JSON.parse(shard)).filter(([key]) => key.startsWith('categorizer/'));
  expect(own.length).toBeGreaterThan(20);
  expect(JSON.stringify(own).length).toBeLessThan(15_000);
  expect(sortedAs(account, list(59))).toEqual(['todo']);
});
