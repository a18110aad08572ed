import { QUESTION_PDF } from '../../files/samples';
import { sandbox } from '../../support/account';
import { sweep } from './sweep';

// The picture lists every file in Drive, so a temporary one that is left, or one of the owner's that is gone, fails.
sweep({
  'converting a PDF': {
    arrange: () => {
      const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } }).setup();
      account.drive.addFile({ name: 'Mailroom temporary file', content: 'The owner made this one.' });
      const attachments = [{ filename: 'order.pdf', content: QUESTION_PDF }];
      return account.receive({ subject: 'Order', text: 'See the attached.', attachments });
    },
    does: [/\+ Order: .*reply_needed/],
  },
});
