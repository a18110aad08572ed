import { defaultAnswers } from '../../../src/testing/scripted-model';
import { issueOf, openSubscriptions } from '../../agents/subscriptions/mailings';
import { sandbox } from '../../support/account';
import { sweep } from './sweep';

const script = (call) =>
  call.system.includes('cold_pitch')
    ? { emails: call.emails.map(({ id }) => ({ id, reason: 'Sells.', kind: 'cold_pitch', sure: true })) }
    : defaultAnswers(call);

sweep({
  'muted mail': {
    arrange: () => {
      const account = sandbox().receive(issueOf('Acme')).run();
      openSubscriptions(account);
      account.addOn.press('Mute');
      account.addOn.press('From now on only');
      return account.receive(issueOf('Acme', { subject: 'Issue' }));
    },
    does: [/^- Issue: .*INBOX/, /^\+ Issue: (?!.*(INBOX|summarize))/],
  },
  'a cold pitch': {
    arrange: () =>
      sandbox({ settings: { SCREENER_ENABLED: 'true' }, script })
        .setup()
        .receive({ from: 'rex@growth.example', subject: 'Pitch', text: 'Worth a quick call?' }),
    does: [/^\+ Pitch: (?!.*INBOX).*screened/],
  },
});
