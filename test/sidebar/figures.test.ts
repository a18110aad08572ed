import { DAY, HOUR, MINUTE } from '../../src/core/time';
import { stateOn, tokenReport, withTokens } from '../../src/models/state';
import { ask } from '../agents/ask/asking';
import { definition, invoice, withAgents } from '../agents/folder-agent/with-folder';
import { accountWith } from '../fixtures/stored-state';
import { sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import { verbatim } from '../support/scripted-model';
import { textOf } from './cards';

const home = (account) => textOf(account.addOn.openHome());
const asking = (name: string) => ({ from: `${name} <${name}@example.org>`, subject: `From ${name}`, text: 'When?' });

describe('"Is it helping?"', () => {
  test('gives no figure before there is any mail', () => {
    const text = home(sandbox().run());
    expect(text).toContain('The figures begin with the first mail that it sorts.');
    expect(text).not.toMatch(/Handled|Time to your reply|Waiting/);
  });

  test('counts the mail of the last seven days, once however many labels it got, and not after Undo', () => {
    const { account } = withAgents({ 'invoices/agent.md': definition('may: label') });
    account
      .receive({})
      .run()
      .advance(7 * DAY);
    account.receive(invoice({ text: '[todo] [Invoices] Pay.' }), asking('Ana')).run();
    expect(home(account)).toContain('Handled in the last 7 days\n2 mails sorted\n1 draft written');
    expect(textOf(account.addOn.press('Undo last run'))).not.toContain('Handled');
  });

  test('gives the median time from the first request to the reply, for four weeks', () => {
    const mails = ['Ana', 'Ben', 'Cy'].map(asking);
    const account = sandbox()
      .setup()
      .receive(...mails)
      .run();
    account.advance(25 * MINUTE).owner.reply(mails[0]);
    expect(home(account.run())).toContain('Time to your reply\n30 minutes\nYour one reply');

    account
      .advance(2 * HOUR)
      .receive({ ...mails[1], inReplyTo: mails[1], text: 'Any news?' })
      .run();
    account.advance(2.5 * HOUR).owner.reply(mails[1]);
    // His answer comes before a run has seen the reply.
    account
      .advance(MINUTE)
      .receive({ ...mails[1], inReplyTo: mails[1], text: 'Thanks.' })
      .run();
    account.advance(9 * DAY).owner.reply(mails[2]);
    expect(home(account.run(2))).toContain(
      '5 hours\nThe median of 3 replies to reply_needed mail since Tuesday 10 March',
    );
    expect(home(account.advance(20 * DAY).run())).toContain('9 days\nYour one reply');
    expect(home(account.advance(9 * DAY).run())).not.toContain('Time to your reply');
  });

  test('names who has waited longest, even after they wrote again, and opens that thread', () => {
    const [ana, ben] = ['Ana', 'Ben'].map(asking);
    const account = sandbox()
      .setup()
      .receive(ana)
      .run()
      .advance(DAY)
      .receive(ben)
      .run()
      .advance(2 * DAY);
    account.receive({ ...ana, inReplyTo: ana, text: 'Any news?' }).run();
    expect(home(account)).toContain('Waiting longest, of 2\nAna, 3 days\nFrom Ana');
    const rows = account.addOn.cards()[0].sections.flatMap(({ widgets }) => widgets);
    const { onClick } = rows.find(({ topLabel }) => topLabel?.startsWith('Waiting'));
    expect(account.addOn.click(onClick).openedUrl).toContain(account.threadId(ana));

    account.owner.deleteForever(ana);
    expect(home(account)).toContain('Ben, 2 days');
    account.owner.reply(ben);
    expect(home(account.run())).not.toContain('Waiting');
  });

  test('has figures from what the first release stored', () => {
    const text = home(accountWith('format-1-first.json'));
    expect(text).toMatch(/\n\d+ mails sorted\n.*Waiting longest, of 2\nBen Ortiz, \d+ minutes\nLunch\n/s);
  });
});

describe("the model's tokens", () => {
  const reporting = (call) =>
    verbatim({
      status: 200,
      headers: {},
      body: JSON.stringify({
        candidates: [{ content: { parts: [{ text: JSON.stringify(defaultAnswers(call)) }] }, finishReason: 'STOP' }],
        usageMetadata: { promptTokenCount: 900, candidatesTokenCount: 100, totalTokenCount: 1000 },
      }),
    });

  test('are shown for each agent as reported, with folder agents and checks', () => {
    const { account } = withAgents({ 'invoices/agent.md': definition('may: report') });
    account.answerWith(reporting).receive(invoice(), asking('Ana'), asking('Ben')).run();
    account.call('doctor');
    expect(home(account)).toContain(
      '5 calls, 4,500 tokens in, 500 out\nTokens today\nReply drafter: 2,000\nCategorizer: 1,000\nInvoices: 1,000\nChecks and other: 1,000\n',
    );
  });

  test('of a button show at once, and count once', () => {
    const account = sandbox({ script: reporting }).receive({ text: 'The discount is 12%.' }).run();
    for (const _ of [1, 2]) {
      ask(account, 'What is the discount?');
      const line = `Ask: ${account.modelCalls.length - 1},000\n`;
      expect(home(account)).toContain(line);
      expect(home(account.run(2))).toContain(line);
    }
  });

  test('have a daily average over the last seven days at most, in which quiet days count', () => {
    const account = sandbox({ script: reporting, settings: { SUMMARIZER_ENABLED: 'false' } })
      .receive({})
      .run();
    expect(home(account.advance(DAY).run())).toContain('Categorizer: 0 (1,000)');
    expect(
      home(
        account
          .advance(3 * DAY)
          .receive({})
          .run(),
      ),
    ).toMatch(/last 4 days.*\nCategorizer: 1,000 \(250\)/);
    expect(home(account.advance(5 * DAY).run())).toMatch(/last 7 days.*\nCategorizer: 0 \(143\)/);
    expect(home(account.advance(3 * DAY).run())).not.toContain('Tokens today');
  });

  test('take little room, however many agents and days there are', () => {
    let state = stateOn('2026-01-31', undefined);
    for (let day = 1; day <= 28; day++) {
      state = stateOn(`2026-02-${String(day).padStart(2, '0')}`, state);
      for (let agent = 0; agent < 200; agent++) state = withTokens(state, `folder-agent-${agent}`, 1_000_000);
    }
    expect(tokenReport(state).byAgent[0][1]).toEqual({ today: 1_000_000, earlier: 7_000_000 });
    expect(JSON.stringify(state).length).toBeLessThan(4000);
  });
});
