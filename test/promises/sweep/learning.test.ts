import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { lively, withFolder } from '../every-agent';
import { bulletin, question } from '../observations';
import { actsOn } from './owner-acts';
import { sweep } from './sweep';

function afterARequest() {
  const account = lively().setup();
  account.owner.compose({ to: 'ben@example.org', subject: 'Crates', text: 'Could you send the crates?' });
  return account;
}

const { 'Ben writes again': benAnswers, 'she discards the draft': discards } = actsOn('Crates');

sweep({
  'a follow-up label': {
    arrange: afterARequest,
    does: [/\+ Crates: .*awaiting_reply/, /\+ Crates: draft.*any news/],
    owner: { 'Ben answers': benAnswers },
    afterwards: (account) => account.advance(4 * DAY).run(),
  },
  'a nudge': {
    arrange: () =>
      afterARequest()
        .run()
        .advance(4 * DAY),
    does: [/\+ Crates: draft.*any news/],
    owner: { 'Ben answers': benAnswers, 'she discards the draft': discards },
  },
  'a learnt rule': {
    arrange: () => {
      const account = withFolder().setup().receive(bulletin('First'), bulletin('Second')).run();
      for (const subject of ['First', 'Second']) account.owner.label(subject, 'review');
      return account;
    },
    does: [/\+ file memory.md: .*harbour/, /\+ Third: .*review/],
    // If the cache could not be written, the rule takes effect when the cache time is up.
    afterwards: (account) => account.advance(HOUR).receive(bulletin('Third')).run(),
  },
  'a lesson': {
    arrange: () => {
      const account = withFolder({ settings: { AGENT_INVOICES_ENABLED: 'false' } });
      account.setup().receive(question).run();
      account.owner.send(account.owner.edit(account.onlyDraft(), 'Count me in.\n\nCheerio'));
      return account.run().advance(DAY);
    },
    does: [/\+ file memory.md: .*Cheerio/],
  },
});
