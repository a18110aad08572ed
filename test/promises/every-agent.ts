import { type AccountOptions, sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import type { ModelScript } from '../support/scripted-model';

export const TASK_APP = 'tasks@example.net';

const INVOICE_AGENT = `---
label: invoices
when: A bill that Mia has to pay.
may: [report]
schedule: daily at 12:00
---
Tell Mia about each bill.`;

/** Gives every agent something to do: a request to follow up, a nudge, a lesson, a report. */
export const livelyAnswers: ModelScript = (call) => {
  const { schema, emails, system } = call;
  if (JSON.stringify(schema).includes('awaitsAnswer'))
    return { emails: emails.map(({ id, text }) => ({ id, awaitsAnswer: String(text).startsWith('Could you') })) };
  if (system.includes('Draft a nudge')) return { body: 'Is there any news?', note: '' };
  if (schema.properties.lessons) {
    const lesson = { lesson: 'Close with "Cheerio".', scope: 'sender', topic: '', relation: 'new', known: '' };
    return { lessons: [{ edit: 'm1', ...lesson }] };
  }
  return {
    ...defaultAnswers(call),
    ...(schema.properties.report && { report: 'A bill is due.', askedToReportNow: true }),
  };
};

export const lively = (options: AccountOptions = {}) => sandbox({ script: livelyAnswers, ...options });

/** With the starter folder, which lessons can be written to, and a no-code agent in it. */
export function withFolder(options: AccountOptions = {}, agent = INVOICE_AGENT) {
  const account = lively(options);
  const { drive, addOn } = account;
  addOn.choose('Settings');
  addOn.press('Create a starter folder');
  const parent = drive.addFolder('invoices', drive.files().find(({ name }) => name === 'agents')?.id).id;
  drive.addFile({ name: 'agent.md', parent, content: agent });
  drive.addFile({ name: 'heartbeat.md', parent, content: 'List the unpaid bills.' });
  return account;
}
