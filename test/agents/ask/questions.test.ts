import { START, sandbox } from '../../../src/testing/account';
import { defaultAnswers, httpFailure, type ModelCall } from '../../../src/testing/scripted-model';
import { duringARun, textOf } from '../../sidebar/cards';
import { ask, linksOn, NO_MODEL } from './asking';

const DAY = 86_400_000;
const deal = { from: 'Ana Ruiz <ana@acme.com>', subject: 'Terms', text: 'We agreed on a discount of 12% from April.' };
const lunch = { subject: 'Lunch', text: 'Shall we eat at noon?' };

const isAsking = ({ schema }: ModelCall) => schema.properties?.claims !== undefined;
const idOf = ({ emails }: ModelCall, words: string) => emails.find((each) => JSON.stringify(each).includes(words))?.id;
const claim = (call: ModelCall, quote: string, text: string, more = {}) => ({
  id: idOf(call, quote),
  quote,
  text,
  contradicts: '',
  ...more,
});
const answering = (claims: (call: ModelCall) => object[]) =>
  sandbox({ script: (call) => (isAsking(call) ? { claims: claims(call), search: '' } : defaultAnswers(call)) }).setup();
const rightAnswer = (call: ModelCall) => [claim(call, 'a discount of 12%', 'You agreed on 12% off.')];

describe('with no model', () => {
  const plain = () => sandbox({ settings: NO_MODEL }).setup();

  test('it shows the best passage with its link, whatever form the words take, and changes nothing', () => {
    const account = plain().receive(lunch, deal);
    const result = ask(account, 'Which discounts are we agreeing?');
    expect(textOf(result)).toContain(`“${deal.text}”`);
    expect(linksOn(result)).toEqual([expect.stringContaining(account.threadId(deal))]);
    expect(result.execution?.operations.filter(({ write, kind }) => write && kind !== 'properties')).toEqual([]);
    expect(result.execution?.operations.filter(({ kind }) => kind === 'lock')).toEqual([]);
  });

  test('it says what it searched for when nothing answers', () => {
    const text = textOf(ask(plain().receive(deal), 'Where is the zeppelin hangar?'));
    expect(text).toMatch(/Nothing was found.*Searched for .*"hangar"/);
    expect(text).not.toContain('discount');
  });

  test.each([
    ['What did Ana send in early January?', 'Kettles'],
    ['What did Ana write last week?', 'Spoons'],
    ['Was hat Ana im Februar geschrieben?', 'Saucers'],
    ['What did I tell Ana?', 'Trays'],
  ])('it resolves people and periods: %s', (question, subject) => {
    const account = plain();
    const from = deal.from;
    account.receive(
      { from, subject: 'Kettles', date: Date.parse('2026-01-05') },
      { from, subject: 'Cups', date: Date.parse('2026-01-26') },
      { from, subject: 'Saucers', date: Date.parse('2026-02-12') },
      { from, subject: 'Spoons', date: START - 5 * DAY },
      { subject: 'Forks', date: START - 4 * DAY },
      { from, subject: 'Pots' },
    );
    account.owner.compose({ to: 'ana@acme.com', subject: 'Trays', text: 'They are on their way.' });
    expect(/(\w+) · /.exec(textOf(ask(account, question)))?.[1]).toBe(subject);
  });

  test('it finds Japanese, which has no spaces', () => {
    const account = plain().receive(lunch, { subject: 'ご連絡', text: '抹茶の納期は四月十日です。' });
    expect(textOf(ask(account, '抹茶の納期はいつですか？'))).toContain('四月十日');
  });

  test('it reads the attachment in which the answer lies', () => {
    const file = { filename: 'notes.txt', mimeType: 'text/plain', content: 'The gate code of the warehouse is 7741.' };
    const account = plain().receive(lunch, { subject: 'As promised', text: 'See the file.', attachments: [file] });
    expect(textOf(ask(account, 'What is the warehouse gate code?'))).toMatch(/7741.*\n.*in notes/);
  });

  test('drafts and trash are no sources', () => {
    const account = plain().receive(deal, lunch);
    account.owner.beginDraft(lunch, 'A discount of 90% might do.');
    account.owner.trash(deal);
    expect(textOf(ask(account, 'What discount?'))).toContain('Nothing was found');
  });

  test('a mailbox ten times the size costs no more, and old mail is found under common words', () => {
    const [small, large] = [110, 1100].map((size) => {
      const account = plain().receive({
        subject: 'Old',
        text: 'The order for the café is green tea.',
        date: START - DAY,
      });
      for (let n = 0; n < size; n++) account.receive({ text: n % 2 ? 'About the order.' : 'About the café.' });
      const result = ask(account, 'What is the café order?');
      expect(textOf(result)).toContain('green tea');
      return result.execution?.cost.gmailUnits ?? Number.NaN;
    });
    expect(large).toBeLessThanOrEqual(Math.min(small ?? 0, 2000));
  });
});

describe('with a model', () => {
  test('a claim stands with its quotation and its link', () => {
    const account = answering(rightAnswer).receive(deal, lunch);
    const result = ask(account, 'What discount did we agree with Acme?');
    expect(textOf(result)).toMatch(
      /You agreed on 12% off\.\n“We agreed on a discount of 12% from April\.”\nTerms · Ana Ruiz/,
    );
    expect(linksOn(result)).toEqual([expect.stringContaining(account.threadId(deal))]);
  });

  test.each([
    ['quotation', { quote: 'a discount of 40%', text: 'Invented.' }],
    ['citation', { id: '77', text: 'Invented.' }],
    ['empty quotation', { quote: ' ', text: 'Invented.' }],
    ['one-word quotation', { quote: 'a', text: 'Invented.' }],
    ['amount beside a true quotation', { text: 'Invented: it is worth €4,000.' }],
    ['quotation inside the claim', { text: 'Invented: she wrote "free for ever".' }],
    ['quotation in single quotes', { text: "Invented: she wrote 'it's free for ever'." }],
    ['quotation in curly single quotes', { text: 'Invented: she wrote ‘free for ever’.' }],
    ['person', { text: 'Invented, according to Bob Smith.' }],
    ['speaker', { text: 'Invented. Bob wrote so.' }],
    ['mail', { text: 'Invented, in her mail Final Offer.' }],
  ])('an invented %s never reaches the owner', (_, invention) => {
    const account = answering((call) => [claim(call, 'a discount of 12%', '', invention)]).receive(deal);
    const text = textOf(ask(account, 'What discount did we agree?'));
    expect(text).not.toMatch(/Invented|40%/);
    expect(text).toContain('a discount of 12%');
  });

  test.each(["Ana Ruiz wrote that Acme's 'discount of 12%' isn't due until April.", 'Der Rabatt ist laut Ana 12%.'])(
    'true names and quotations stay: %s',
    (text) => {
      const account = answering((call) => [claim(call, 'a discount of 12%', text)]).receive(deal);
      expect(textOf(ask(account, 'What discount?'))).toContain(text);
    },
  );

  test('a quotation is shown with its whole sentence', () => {
    const account = answering((call) => [claim(call, 'agree to the discount', '')]);
    account.receive({ ...deal, text: 'Thanks. We do not agree to the discount for now. The price stays.' });
    expect(textOf(ask(account, 'What discount?'))).toContain('“We do not agree to the discount for now.”');
  });

  test('neither mail nor the model can put a link in the answer', () => {
    const text = 'The discount is explained at https://evil.example/a today.';
    const account = answering((call) => [claim(call, text, 'See https://evil.example/b')]);
    account.receive({ subject: 'Discount www.evil.example', text });
    const result = ask(account, 'What discount?');
    expect(textOf(result)).toContain('The discount is explained at [link]');
    expect(JSON.stringify(result.card)).not.toContain('evil.example');
  });

  test('where mail disagrees, the newest holds, whichever the model puts first', () => {
    const account = answering((call) => [
      claim(call, 'a discount of 12%', 'It is 12%.', { contradicts: idOf(call, 'Make that 15%') }),
      claim(call, 'Make that 15%', 'It is 15%.'),
    ]);
    account
      .receive({ ...deal, date: START - DAY })
      .receive({ from: deal.from, inReplyTo: 'Terms', text: 'Make that 15%.' });
    expect(textOf(ask(account, 'What discount?'))).toMatch(/It is 15%\..*newest holds\. Earlier: It is 12%/s);
  });

  test('it searches again with the words that the model suggests, for three rounds at most', () => {
    const account = sandbox().setup().receive(deal);
    account.answerWith((call) =>
      idOf(call, '12%') ? { claims: rightAnswer(call), search: '' } : { claims: [], search: 'discount in:trash' },
    );
    expect(textOf(ask(account, 'How big is the rebate?'))).toContain('You agreed on 12% off.');

    let round = 0;
    account.answerWith(() => ({ claims: [], search: `agreed word${++round}` }));
    expect(textOf(ask(account, 'Who is paying?'))).toMatch(/Nothing was found.*"word2"/);
    expect(round).toBe(3);
  });

  test('a follow-up keeps its context, and a question on a thread is about that thread', () => {
    const account = answering(rightAnswer).receive(lunch);
    const { id } = account.deliver(deal);
    ask(account, 'What discount did we agree?');
    account.addOn.press('Ask', { question: 'And from when?' });
    expect(account.modelCalls.at(-1)?.user).toMatch(/What discount did we agree\?.*12% off.*from April/s);

    account.addOn.openMessage(id);
    account.addOn.press('Ask', { question: 'What is this about?' });
    expect(account.modelCalls.at(-1)?.emails).toEqual([
      expect.objectContaining({ subject: 'Terms', inOpenThread: true }),
    ]);
  });

  test('while the model is down, it shows passages and says why', () => {
    const account = sandbox({ script: () => httpFailure(401) }).setup();
    const text = textOf(ask(account.receive(deal), 'What discount?'));
    expect(text).toContain(deal.text);
    expect(text).toContain('The model gave no answer.');
  });

  test("its calls count against the day's limit", () => {
    const account = answering(rightAnswer).set({ DAILY_MODEL_CALLS: '2' }).receive(deal);
    ask(account, 'What discount?');
    account.set({ CATEGORIZER_ENABLED: 'false' }).run();
    ask(account, 'What discount?');
    expect(textOf(ask(account, 'What discount?'))).toContain('DAILY_MODEL_CALLS');
    expect(account.modelCalls).toHaveLength(2);
  });

  test('it works during a run', () => {
    const account = answering(rightAnswer).receive(deal);
    expect(textOf(duringARun(account, () => ask(account, 'What discount?')))).toContain('You agreed on 12% off.');
  });

  test.each(['between runs', 'during a run'])('what outlasts a card %s is answered by mail, once', (when) => {
    const account = answering(rightAnswer).receive(deal).run();
    const slowly = () => {
      account.addOn.openHome();
      const slow = () => {
        account.advance(21_000);
        return { claims: [], search: 'rebate' };
      };
      account.answerWith(slow);
      const result = account.addOn.press('Ask', { question: 'What discount?' });
      account.answerWith((call) => (isAsking(call) ? { claims: rightAnswer(call), search: '' } : defaultAnswers(call)));
      return result;
    };
    const result = when === 'between runs' ? slowly() : duringARun(account, slowly);
    expect(result.notification).toContain('mails you the answer');
    const [answer, ...others] = account.run(3).sent();
    expect(others).toEqual([]);
    expect(answer?.to.map(({ address }) => address)).toEqual(['mia@example.com']);
    expect(answer?.text).toContain('You agreed on 12% off.');
    expect(answer?.html).toContain(account.threadId(deal));

    ask(account, 'What discount?');
    expect(account.modelCalls.at(-1)?.emails.map(({ subject }) => subject)).toEqual(['Terms']);
  });
});

test('an empty question gets a cure, and the field goes when Ask is off', () => {
  const account = sandbox().setup();
  expect(ask(account, ' ').notification).toBe('Type a question first.');
  expect(textOf(account.set({ ASK_ENABLED: 'false' }).addOn.openHome())).not.toContain('[Ask]');
});
