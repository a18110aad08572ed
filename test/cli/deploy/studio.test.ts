import { shippedBuild } from '../../../src/cli/build';
import { extendManifest } from '../../../src/cli/deploy/manifest';
import { duringARun } from '../../sidebar/cards';
import { sandbox } from '../../support/account';

const { onConfigFunction, onExecuteFunction } = extendManifest(shippedBuild(), { parts: ['studio'] }).addOns.flows
  .workflowElements[0].workflowAction;

const QUESTION = { subject: 'Lunch', text: 'Are you free?' };
const DONE = { hostAppAction: { workflowAction: {} } };

function runStep(account) {
  const argument = { workflow: { actionInvocation: { inputs: {} } } };
  const execution = account.execute(onExecuteFunction, { as: 'add-on', argument });
  expect(execution).toMatchObject({ error: undefined, value: DONE });
  return execution;
}

test('the step has a card for the flow editor', () => {
  const { value } = sandbox().execute(onConfigFunction, { as: 'add-on' });
  expect(JSON.stringify(value)).toContain('after the starter for new mail');
});

test('mail is sorted and answered on arrival, and neither a second firing nor the timer does it again', () => {
  const account = sandbox().run().receive(QUESTION);
  runStep(account);
  const [draft, calls] = [account.onlyDraft('Lunch'), account.modelCalls.length];
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);

  runStep(account);
  expect([account.run().onlyDraft().id, account.modelCalls.length]).toEqual([draft.id, calls]);
});

test('it gives way to a run in progress, without failing the flow', () => {
  const account = sandbox().run().receive(QUESTION);
  expect(duringARun(account, () => runStep(account)).requests).toEqual([]);
  expect(account.drafts('Lunch')).toHaveLength(1);
});

test("a burst of mail does not take it past a card's time, and the timer does the rest", () => {
  const account = sandbox().run();
  const mails = Array.from({ length: 120 }, () => account.deliver({ text: '[todo] Please pay.' }));
  const sorted = () => mails.filter((mail) => account.labelsOf(mail).length > 0).length;
  expect(runStep(account).cost.ms).toBeLessThan(30_000);
  expect(sorted()).toBeGreaterThan(0);
  account.run(2);
  expect(sorted()).toBe(mails.length);
});

test.each([
  ['before Start', (account) => account],
  ['after Mailroom was removed', (account) => account.run().call('uninstall')],
  ['during a pause', (account) => account.run().addOn.openHome() && account.addOn.press('Pause')],
])('%s it touches no mail', (_, prepare) => {
  const account = sandbox();
  prepare(account);
  runStep(account.receive(QUESTION));
  expect([account.labelsOf('Lunch'), account.modelCalls]).toEqual([[], []]);
});
