import { buildSummarizerPrompt } from '../../../src/agents/summarizer/prompt';
import { plainMessage } from '../../support/plain-message';
import { emailData, layerNames, noGlobalKnowledge, noKnowledge, when } from '../../support/prompt-inputs';

const data = (...texts: string[]) => ({
  emails: texts.map((text, n) => ({ id: `m${n + 1}`, message: plainMessage(text) })),
  ...when,
});

test('it gives each email with its id, sender, time, subject and text', () => {
  const sent = 'Thursday 1970-01-01 01:00 UTC+1';
  const from = `Ben Okafor <${plainMessage('').from.email}>`;
  expect(emailData(buildSummarizerPrompt(data('One.', 'Two.'), noKnowledge, noGlobalKnowledge))).toEqual([
    { id: 'm1', from, sent, subject: 'Spring fair', text: 'One.' },
    { id: 'm2', from, sent, subject: 'Spring fair', text: 'Two.' },
  ]);
});

test('knowledge comes in the common order, and retrieved passages stay out of the stable part', () => {
  const document = (name: string) => ({ name, source: name, text: `Text of ${name}.` });
  const own = {
    instructions: document('how'),
    soul: document('soul'),
    documents: [document('facts')],
    passages: [document('passage')],
    skills: [],
  };
  const prompt = buildSummarizerPrompt(data('One.'), own, { documents: [document('user')] });
  expect(layerNames(prompt)).toEqual([
    'GLOBAL KNOWLEDGE',
    'SUMMARY INSTRUCTIONS',
    'SUMMARY MANNER',
    'SUMMARY KNOWLEDGE',
    'CONTEXT',
    'RELEVANT PASSAGES',
    'EMAIL DATA',
  ]);
  expect(prompt.stable).toHaveLength(4);
});

test('a very long newsletter is condensed', () => {
  const [{ text }] = emailData(
    buildSummarizerPrompt(data('A sentence. '.repeat(5000)), noKnowledge, noGlobalKnowledge),
  );
  expect(text.length).toBeLessThanOrEqual(1500);
});
