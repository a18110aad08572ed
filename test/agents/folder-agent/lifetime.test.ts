import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { problemsOf, reportOf } from '../../promises/observations';
import { definition, invoice, isHandling, withAgents } from './with-folder';

const FILE = 'invoices/agent.md';
const GOOD = definition('may: [draft]');
const drafting = (text = GOOD) => withAgents({ [FILE]: text }, { body: 'Thank you, it will be paid.' });

describe.each([
  ['a wrong permission', definition('may: [explode]')],
  ['front matter that cannot be read', definition('may: [draft')],
])('an agent with %s', (_, typo) => {
  test('is held, and catches up once it is mended', () => {
    const { account, edit } = drafting();
    edit(FILE, typo);
    account.advance(HOUR).receive(invoice(), { subject: 'By hand' }).run();
    account.owner.label('By hand', 'Invoices');
    account
      .run()
      .advance(9 * DAY)
      .run();
    expect(problemsOf(account)).toContain('agent.md');
    expect(account.labelsOf('Invoice 12')).toEqual(['Invoices']);
    expect(account.modelCalls.filter(isHandling)).toEqual([]);

    edit(FILE, GOOD);
    account.advance(HOUR).run(2);
    expect(
      account
        .drafts()
        .map(({ subject }) => subject)
        .sort(),
    ).toEqual(['Re: By hand', 'Re: Invoice 12']);
    expect(reportOf(account)).toMatchObject({ state: 'done', problems: [] });
  });

  test('from the start handles what Mia labelled meanwhile', () => {
    const { account, edit } = drafting(typo);
    account.receive({ subject: 'By hand' }).advance(HOUR).run();
    account.owner.label('By hand', 'Invoices');
    account.run();
    edit(FILE, GOOD);
    expect(account.advance(HOUR).run(2).onlyDraft().subject).toBe('Re: By hand');
  });
});

describe("an agent's draft", () => {
  const drafted = () => {
    const { account } = drafting();
    account.receive(invoice()).run().onlyDraft();
    return account;
  };

  test.each([
    ['has replied', (account) => account.owner.reply('Invoice 12')],
    ['has taken the label off', (account) => account.owner.unlabel('Invoice 12', 'Invoices')],
  ])('is withdrawn when Mia %s', (_, act) => {
    const account = drafted();
    act(account);
    expect(account.run().drafts()).toEqual([]);
    expect(account.modelCalls.filter(isHandling)).toHaveLength(1);
  });

  test('is withdrawn when she has replied and been thanked before the next run', () => {
    const account = drafted();
    account.owner.reply('Invoice 12');
    expect(account.receive({ inReplyTo: 'Invoice 12', text: 'Thanks.' }).run().drafts()).toEqual([]);
  });

  test('stays when she has only written to a colleague', () => {
    const account = drafted();
    account.owner.reply('Invoice 12', { to: 'greta@example.com', text: 'Is this ours?' });
    expect(account.run().drafts()).toHaveLength(1);
  });

  test('stays when she has edited it', () => {
    const account = drafted();
    account.owner.edit(account.onlyDraft());
    account.owner.reply('Invoice 12');
    expect(account.run().onlyDraft().text).toContain('In my own words.');
  });
});
