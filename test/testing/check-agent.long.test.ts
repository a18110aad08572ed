import { followUp, replyDrafter, summarizer } from '../../src/agents';
import { checkAgent, defaultAnswers } from '../../src/testing';

const awaitsAnswer = (call) =>
  call.system.includes('waits for an answer') ? { emails: [{ id: 'm1', awaitsAnswer: true }] } : defaultAnswers(call);

test.each([
  ['reply drafter', replyDrafter, {}],
  ['summarizer', summarizer, {}],
  ['follow-ups', followUp, { script: awaitsAnswer }],
])('the %s passes', (_, agent, check) => {
  expect(() => checkAgent(agent, check)).not.toThrow();
});
