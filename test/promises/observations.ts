import type { RunReport } from '../../src/core/records';
import type { Execution } from '../../src/testing/sandbox';
import type { Account, Email, ThreadRef } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import type { ModelCall } from '../support/scripted-model';

export const question: Email = { subject: 'Lunch', text: 'Can you come on Friday?' };

export const mailFor = (label: string, subject = `About ${label}`): Email => ({ subject, text: `[${label}] Hello.` });

export const bulletin = (subject: string): Email => ({
  ...mailFor('summarize', subject),
  from: 'Harbour News <news@harbour.example>',
  headers: { 'List-Id': '<news.harbour.example>', 'List-Unsubscribe': '<mailto:leave@harbour.example>' },
});

export const many = (count: number, make: (number: number) => Email): Email[] =>
  Array.from({ length: count }, (_, index) => make(index + 1));

export const reportOf = ({ lastExecution }: Account) => lastExecution.value as RunReport;

export const problemsOf = (account: Account) =>
  reportOf(account)
    .problems.map(({ message }) => message)
    .join('\n');

export const digests = (account: Account) => account.sent().filter(({ subject }) => /digest for/i.test(subject));

export const digestsWith = (account: Account, thread: ThreadRef) =>
  digests(account).filter(({ text }) => text.includes(account.threadId(thread)));

export const alerts = (account: Account) => account.sent().filter(({ subject }) => /your attention/.test(subject));

/** The requests that changed anything in Gmail or Drive. */
export const writesIn = (executions: Execution[]) =>
  executions
    .flatMap(({ operations }) => operations)
    .filter(({ kind, write }) => write && (kind === 'fetch' || kind === 'batch-part'))
    .map(({ name }) => name);

/** The requests that Google refused, and the errors that ended an execution. */
export const refusals = (executions: Execution[]) =>
  executions.flatMap(({ requests, error }) => [...requests.filter(({ status }) => status >= 400), error ?? []].flat());

export const storedText = ({ google }: Account) => JSON.stringify(google.userProperties.all());

/** Does something once, while the model is thinking about the first such call. */
export function during(account: Account, isTheCall: (call: ModelCall) => unknown, act: () => unknown): Account {
  return account.answerWith((call) => {
    if (isTheCall(call)) {
      account.answerWith(defaultAnswers);
      act();
    }
    return defaultAnswers(call);
  });
}
