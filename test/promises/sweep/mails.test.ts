import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { sandbox } from '../../support/account';
import { TASK_APP, withFolder } from '../every-agent';
import { mailFor, many } from '../observations';
import { actsOn } from './owner-acts';
import { sweep } from './sweep';

const FORM = { filename: 'form.pdf', mimeType: 'application/pdf', content: Buffer.from('%PDF-1.7') };

const withABill = () => withFolder().setup().receive(mailFor('invoices', 'Bill'));

sweep({
  'a digest in parts': {
    arrange: () =>
      sandbox({ settings: { SUMMARIZER_MAX_EMAILS_PER_SUMMARY: '2' } })
        .setup()
        .receive(...many(3, (number) => mailFor('summarize', `News ${number}`)))
        .run()
        .advance(DAY),
    does: [/part 1 of 2\) \[News 2,News 3\]/, /part 2 of 2\) \[News 1\]/, /\+ News 1: .*summarized/],
    owner: {
      'she chooses another label': actsOn('News 3')['she chooses another label'],
      'Ben writes again': actsOn('News 3')['Ben writes again'],
    },
    afterwards: (account) => account.advance(DAY).run(),
  },
  'a forward': {
    arrange: () =>
      sandbox({ settings: { TODO_FORWARDER_EMAIL: TASK_APP } })
        .setup()
        .receive({ ...mailFor('todo', 'Task'), attachments: [FORM] }),
    does: [/\+ sent to tasks@example.net: Fwd: Task \[.*form.pdf\]/, /\+ Task: .*todo-forwarded/],
    owner: { 'she answers': actsOn('Task')['she answers'] },
  },
  "a no-code agent's report": {
    arrange: withABill,
    does: [/\+ sent to mia@example.com: .*\[Bill\]/],
  },
  "a no-code agent's heartbeat": {
    arrange: () =>
      withABill()
        .run()
        .advance(3 * HOUR),
    does: [/\+ sent to mia@example.com: Mailroom: invoices/i],
  },
  'a mail about a lasting fault': {
    arrange: () => sandbox().setup().set({ BATCH_SIZE: 'ten' }).run(),
    does: [/\+ sent .*attention/],
    afterwards: (account) => account.run(),
  },
});
