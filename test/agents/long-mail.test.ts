import { estimateTokens } from '../../src/core/prompt';
import { sandbox } from '../support/account';
import { isSorting } from '../support/default-answers';
import { cardLines, lastPrompt } from './reply-drafter/scripts';

const SMALL_TALK = 'The weather here has been lovely and the family is well. ';
const FILLER = 'Orders are packed by the team, and delivery follows the usual terms. ';
const FACT = 'A cracked carafe is replaced free for 26 months.';
const QUESTION = 'Do you replace a cracked carafe?';

/** Too much to go in whole. */
function withManual() {
  const account = sandbox();
  const folder = account.drive.addFolder('Knowledge');
  const sections = Array.from({ length: 60 }, (_, n) => `## Model K${n}\n${FILLER.repeat(15)}`);
  account.drive.addFile({ name: 'Manual', parent: folder.id, content: [...sections, `## Glass\n${FACT}`].join('\n') });
  return account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: folder.url });
}

const reasons = (account) => account.lastExecution.value.actions.map(({ kind, reason }) => `${kind}: ${reason}`);

test('a question deep in a long mail finds its passage', () => {
  const text = `[reply_needed] ${SMALL_TALK.repeat(150)}${QUESTION} ${SMALL_TALK.repeat(50)}`;
  expect(lastPrompt(withManual().receive({ text }).run())).toContain(FACT);
});

test('a question from an earlier message finds its passage when the sender only chases it', () => {
  const account = withManual().setup();
  const asked = account.deliver({ text: QUESTION });
  account.advance(1000).receive({ text: 'Any news?', inReplyTo: asked }).run();
  expect(lastPrompt(account)).toContain(FACT);
});

test('passages make room for a full batch of long mail, so that the prompt stays under 15,000 tokens', () => {
  const emails = Array.from({ length: 20 }, (_, n) => ({ text: `K${n} and K${n + 20}. ${SMALL_TALK.repeat(40)}` }));
  const account = withManual().receive(...emails);
  const [{ system, user, emails: batch }] = account.run().modelCalls.filter(isSorting);
  expect(batch).toHaveLength(20);
  expect(user).toContain('=== RELEVANT PASSAGES ===');
  expect(estimateTokens(system + user)).toBeLessThan(15_000);
});

test('the owner is told when a mail could be read only in part', () => {
  const account = sandbox();
  const mail = account.deliver({ html: `<p>${QUESTION}</p>${'<div>'.repeat(5100)}Lost` });
  const told = 'Its HTML was read up to where it nests more than 5000 deep.';
  expect(reasons(account.run()).filter((reason) => reason.includes(told))).toEqual([
    expect.stringMatching(/^label/),
    expect.stringMatching(/^draft/),
  ]);
  expect(cardLines(account, mail).join('\n')).toContain(told);
});

test('the owner is told when the model did not see the middle of the mail that it answered', () => {
  const account = sandbox();
  const mail = account.deliver({ text: `${QUESTION} ${SMALL_TALK.repeat(400)}` });
  expect(cardLines(account.run(), mail).join('\n')).toContain('the model saw only its start and its end');
});
