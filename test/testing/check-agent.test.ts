import { categorizer, replyDrafter, todoForwarder } from '../../src/agents';
import { checkAgent, defaultAnswers, isDrafting } from '../../src/testing';

test.each([
  ['categorizer', categorizer, { mail: { text: 'Thanks.' } }],
  ['todo forwarder', todoForwarder, { settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } }],
])('the %s passes', (_, agent, check) => {
  expect(() => checkAgent(agent, check)).not.toThrow();
});

test('an agent that does nothing fails', () => {
  expect(() => checkAgent(todoForwarder)).toThrow(/todo-forwarder fails its check:\n- It did nothing/);
});

test('an outcome that depends on where a run was interrupted fails', () => {
  let calls = 0;
  const script = (call) => (isDrafting(call) ? { body: `Answer ${++calls}.`, note: '' } : defaultAnswers(call));
  expect(() => checkAgent(replyDrafter, { script })).toThrow(/does not survive a fault\. kill-before/);
});
