import { sandbox } from '../../support/account';
import { mailFor, many, question } from '../observations';
import { actsOn } from './owner-acts';
import { sweep } from './sweep';

const drafted = () => sandbox().setup().receive(question).run();

sweep({
  'a run with new mail': {
    arrange: () =>
      sandbox().setup().receive(question, { subject: 'Keys', text: 'Where are the keys?' }, mailFor('todo', 'Task')),
    does: [/\+ Lunch: draft/, /\+ Keys: draft/, /\+ Task: .*todo/],
    owner: actsOn('Lunch'),
    // Only a draft that is still known to be ours gives way.
    afterwards: (account) => account.receive({ inReplyTo: 'Keys', text: 'Have you looked in the car?' }).run(),
  },
  'a run that replaces a draft': {
    arrange: () => drafted().receive({ inReplyTo: 'Lunch', text: 'Or is Monday better?' }),
    does: [/- Lunch: draft.*Friday/, /\+ Lunch: draft.*Monday/],
    owner: actsOn('Lunch'),
  },
  'a run that withdraws a draft': {
    arrange: () => drafted().receive({ inReplyTo: 'Lunch', text: '[todo] Just come.' }),
    does: [/- Lunch: draft/, /\+ Lunch: .*todo/],
    owner: actsOn('Lunch'),
  },
  'a run that archives': {
    arrange: () =>
      sandbox({ settings: { SUMMARIZER_ARCHIVE_ON_LABEL: 'true' } })
        .setup()
        .receive(mailFor('summarize', 'News')),
    does: [/\+ News: UNREAD summarize/],
    owner: {
      'she moves it to the inbox': ({ owner }) => owner.moveToInbox('News'),
      'Ben writes again': actsOn('News')['Ben writes again'],
    },
  },
  'a first run, with a backlog': {
    arrange: () =>
      sandbox()
        .receive(...many(6, (number) => mailFor('review', `Note ${number}`)))
        .setup(),
    does: [/\+ Note 6: .*review/],
  },
  'a run after the history expired': {
    arrange: () => {
      const account = drafted().receive(mailFor('todo', 'Task'));
      account.owner.reply('Lunch');
      account.google.mail.expireHistory();
      return account;
    },
    does: [/- Lunch: draft/, /\+ Task: .*todo/],
  },
  'a run after the ledger was lost': {
    arrange: () => {
      const account = drafted().receive(mailFor('todo', 'Task'));
      account.google.userProperties.replace({});
      return account;
    },
    does: [/\+ sent .*Starting afresh/, /\+ Task: .*todo/],
  },
});
