import { sandbox } from '../../support/account';
import { lively } from '../every-agent';
import { mailFor, question } from '../observations';
import { sweep } from './sweep';

// In these scenes the right outcome depends on what Mailroom did earlier, which a full ledger may have forgotten.

const sorted = (label: string) => sandbox().setup().receive(mailFor(label, 'Note')).run();

sweep({
  'a label put on by hand': {
    arrange: () => {
      const account = sorted('review');
      account.owner.label('Note', 'reply_needed');
      return account;
    },
    does: [/\+ Note: draft/, /- Note: .*review/],
  },
  "the owner's reply": {
    arrange: () => {
      const account = sandbox().setup().receive(question).run();
      account.owner.reply('Lunch');
      return account;
    },
    does: [/- Lunch: draft/, /- Lunch: .*reply_needed/],
  },
  'an awaited answer': {
    arrange: () => {
      const account = lively().setup();
      account.owner.compose({ to: 'ben@example.org', subject: 'Crates', text: 'Could you send the crates?' });
      return account.run().receive({ inReplyTo: 'Crates', text: 'They are on their way.' });
    },
    does: [/- Crates: .*awaiting_reply/],
  },
  'an absence notice in a thread with a task': {
    arrange: () =>
      sorted('todo').receive(
        { inReplyTo: 'Note', text: 'I am away until Monday.', headers: { 'Auto-Submitted': 'auto-replied' } },
        mailFor('review', 'Other'),
      ),
    does: [/\+ Other: .*review/],
  },
  'new mail after a label was cleared': {
    arrange: () => {
      const account = sorted('review');
      account.owner.unlabel('Note', 'review');
      return account.receive(mailFor('review', 'Other'));
    },
    does: [/\+ Other: .*review/],
  },
});
