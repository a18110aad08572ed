import { ServiceException } from '../errors';
import type { Message } from '../gmail/mailbox';
import { GMAIL_SCOPES } from '../gmail/resources';
import type { Running } from '../running';

export const accessTokenFor = (messageId: string): string => `message-token-${messageId}`;

/** What was written in Gmail has an `a:` id, from which the API's id cannot be worked out. */
export function addOnId(id: string, origin: Pick<Message, 'labelIds'> | undefined): string {
  const decimal = String(BigInt(`0x${id}`));
  const writtenHere = origin?.labelIds.some((label) => label === 'SENT' || label === 'DRAFT');
  return writtenHere ? `a:r-${[...decimal].reverse().join('')}` : `f:${decimal}`;
}

/** Only what a card needs to learn which message is open, and to open a draft in the composer. */
export function gmailApp(running: Running): object {
  const { grant, mailbox, deployment } = running.user;
  let accessToken: string | undefined;
  return running.expose('GmailApp', {
    setCurrentMessageAccessToken(token: unknown): void {
      if (typeof token !== 'string' || !token) throw new ServiceException('Invalid argument: accessToken');
      accessToken = token;
    },
    getMessageById(id: string): object {
      const message = running.call('gmail-app', 'getMessageById', 'read', () =>
        mailbox.timeline.findLast((each) => id === each.id || id === `msg-${addOnId(each.id, each)}`),
      );
      if (!message) throw new ServiceException('Invalid argument: id');
      if (accessToken !== accessTokenFor(message.id))
        throw new ServiceException('Access denied: Missing access token.');
      return running.expose('GmailMessage', {
        getId: () => message.id,
        getThread: () =>
          running.call('gmail-app', 'getThread', 'read', () =>
            running.expose('GmailThread', { getId: () => message.threadId }),
          ),
      });
    },
    getDraft(id: string): object {
      grant.requireForService('GmailApp.getDraft', GMAIL_SCOPES.drafts);
      const draft = running.call('gmail-app', 'getDraft', 'read', () => mailbox.drafts.get(id));
      if (!draft || deployment.options.quirks?.includes('own-draft-ids')) throw new ServiceException('Not found');
      return running.expose('GmailDraft', { getId: () => id, getMessageId: () => draft.id });
    },
  });
}
