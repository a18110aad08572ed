import { DAY, HOUR } from '../../src/testing/sandbox/limits';
import { httpFailure } from '../support/scripted-model';
import { lively, livelyAnswers } from './every-agent';
import { settle } from './forgetting';
import { mailFor, many, question } from './observations';

test('a question that the queue dropped is as old as when it was first seen, even after the history expires', () => {
  const account = lively({ recordModel: false }).run(2);
  account.answerWith(() => httpFailure(503));
  account.receive(question).run();
  account.receive(...many(700, (number) => mailFor('review', `Notice ${number}`))).run();
  account.advance(HOUR).run();
  account.receive(mailFor('review', 'One more')).advance(8 * DAY);

  account.answerWith(livelyAnswers).advance(HOUR);
  settle(account).run(2);

  expect(account.labelsOf(question)).toEqual(['reply_needed']);
  expect(account.drafts(question)).toHaveLength(1);
});
