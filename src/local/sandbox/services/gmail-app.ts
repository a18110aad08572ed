import { ServiceException } from '../errors';
import { GMAIL_SCOPES } from '../gmail/scopes';
import type { Running } from '../running';

/** Only what a card needs to open a draft in the composer. */
export function gmailApp(running: Running): object {
  const { grant, mailbox } = running.user;
  return running.expose('GmailApp', {
    setCurrentMessageAccessToken(token: unknown): void {
      if (typeof token !== 'string' || !token) throw new ServiceException('Invalid argument: accessToken');
    },
    getDraft(id: string): object {
      grant.requireForService('GmailApp.getDraft', GMAIL_SCOPES.drafts);
      const draft = running.call('gmail-app', 'getDraft', 'read', () => mailbox.drafts.get(id));
      if (!draft) throw new ServiceException('Not found');
      return running.expose('GmailDraft', { getId: () => id, getMessageId: () => draft.id });
    },
  });
}
