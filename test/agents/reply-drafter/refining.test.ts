import { sandbox } from '../../support/account';
import { bodyOf, cardLines, drafting, exchanged, lastPrompt, openCard } from './scripts';

function drafted(account) {
  const email = { text: 'Could you come to the fair?' };
  account.receive(email).run();
  const refine = (instruction) => {
    openCard(account, email);
    return account.addOn.press('Refine', { instruction });
  };
  return { account, email, refine };
}

test('each turn rewrites the one draft, knowing its text and the turns before', () => {
  const { account, refine } = drafted(sandbox({ script: drafting('First.', 'Second.', 'Third.') }));
  refine('decline politely');
  refine('shorter');
  expect(lastPrompt(account)).toMatch(/SO FAR ===\n"Second\.".*- decline politely\n- shorter\n/s);
  expect(bodyOf(account.run().onlyDraft())).toBe('Third.');
});

test("facts keep their sources through a turn, and the owner's instruction is one", () => {
  const script = drafting({ lookUps: ['earlier_mail'] }, 'A stall is $40.', 'A stall is $40, or $70 for two.');
  const { account, email, refine } = drafted(exchanged(sandbox({ script }), { answered: 'Stalls are $40.' }));
  refine('offer two for 70 dollars');
  expect(cardLines(account, email)).toEqual(
    expect.arrayContaining(['$40 Your message of 10 March', '$70 Your instruction']),
  );
});

test('a turn that yields nothing leaves the draft as it was', () => {
  const { account, refine } = drafted(sandbox({ script: drafting('First.', { note: 'It cannot be shorter.' }) }));
  expect(refine('shorter').notification).toContain('It cannot be shorter.');
  expect(bodyOf(account.run().onlyDraft())).toBe('First.');
});

test('a new message starts afresh, once the owner has discarded the refined draft', () => {
  const { account, email, refine } = drafted(sandbox({ script: drafting('First.') }));
  refine('decline politely');
  account.owner.discard(account.onlyDraft());
  account.receive({ inReplyTo: email, text: 'Or the week after?' }).run();
  expect(lastPrompt(account)).toContain('the week after');
  expect(lastPrompt(account)).not.toMatch(/decline politely|SO FAR/);
});

test('with no model, an instruction gives the outline and a note that says so', () => {
  const { account, email } = drafted(sandbox());
  openCard(account, email);
  account.set({ MODEL_PROVIDER: 'none' }).addOn.press('Refine', { instruction: 'shorter' });
  expect(bodyOf(account.onlyDraft())).toContain('> Could you come to the fair?\n[Your answer]');
  expect(cardLines(account, email)).toContainEqual(expect.stringContaining('instruction takes a model'));
});

test('the button makes no draft once the drafter is switched off', () => {
  const email = { text: 'For your information.' };
  const account = sandbox().receive(email).run();
  openCard(account, email);
  const { notification } = account.set({ REPLY_DRAFTER_ENABLED: 'false' }).addOn.press('Draft a reply');
  expect(notification).toMatch(/off/);
  expect(account.run().drafts()).toEqual([]);
});
