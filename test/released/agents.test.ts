import { join } from 'node:path';
import { OWNER, sandbox } from '../support/account';
import { build } from '../support/checkout';
import { defaultAnswers } from '../support/default-answers';
import { withReleasedAgents } from './checkout';

let bundle: string;

beforeAll(() => {
  const root = withReleasedAgents();
  build(root);
  bundle = join(root, 'dist/apps-script');
});

test('the scaffolded agent reports a thread that the owner labels, once', () => {
  const script = (call) => (call.schema.properties.report ? { report: 'It is due on Friday.' } : defaultAnswers(call));
  const account = sandbox({ bundle, script }).setup();
  const mail = account.deliver({ text: 'Please have it ready by Friday.' });
  expect(account.run().sent()).toEqual([]);
  account.owner.label(mail, 'travel-plans');
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: OWNER }], text: expect.stringContaining('due on Friday') }]);
});

test("the manual's agent forwards a todo once, and labels it", () => {
  const account = sandbox({ bundle, settings: { TASK_FORWARDER_EMAIL: 'tasks@example.net' } }).setup();
  const mail = account.deliver({ text: '[todo] Sign the form.' });
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: 'tasks@example.net' }] }]);
  expect(account.labelsOf(mail)).toEqual(['task-forwarded', 'todo']);
});
