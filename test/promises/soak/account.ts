import { blankAnswer, type ModelScript } from '../../support/scripted-model';
import { livelyAnswers, TASK_APP, withFolder } from '../every-agent';

const BOOKKEEPER = `---
label: invoices
when: A bill that Mia has to pay.
may: [report, record, file]
columns:
- Amount: the total
schedule: daily at 12:00
---
Record and file each bill, and tell Mia about it.`;

export const script: ModelScript = (call) => {
  const { schema, emails, system } = call;
  if (system.includes('cold_pitch')) {
    const kindOf = (text) => (text.includes('SEO') ? 'cold_pitch' : 'other');
    return { emails: emails.map(({ id, text }) => ({ id, reason: 'By its offer.', kind: kindOf(text), sure: true })) };
  }
  if (schema.properties.claims) {
    const quote = 'Please sign the form.';
    const id = emails.find((email) => JSON.stringify(email).includes(quote))?.id;
    return { ...blankAnswer(schema), claims: id ? [{ id, quote, text: 'There is a form.', contradicts: '' }] : [] };
  }
  const Amount = /\d+,00 €/.exec(JSON.stringify(emails))?.[0] ?? '';
  return { ...livelyAnswers(call), ...(schema.properties.rows && { rows: [{ Amount }] }) };
};

/** Every built-in agent is on, and a no-code agent records and files bills. */
export const withEverythingOn = (now: number) =>
  withFolder(
    {
      now,
      script,
      recordModel: false,
      optIns: ['tasks'],
      settings: {
        NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x',
        SCREENER_ENABLED: 'true',
        SUMMARIZER_ARCHIVE_ON_LABEL: 'true',
        TASKS_ENABLED: 'true',
        TODO_FORWARDER_EMAIL: TASK_APP,
      },
    },
    BOOKKEEPER,
  );
