import { attempt, unwrap } from '../../core/errors';
import type { DraftRef, Mailbox } from '../../core/ports/mailbox';
import type { GmailMessage } from '../../mail/message';
import type { Account } from './account';
import { toStub } from './reader';
import { allPages, carrying, type GmailCall, type Transport } from './transport';

interface GmailDraft {
  id: string;
  message: GmailMessage;
}

const toRef = ({ id, message }: GmailDraft): DraftRef => ({ draftId: id, messageId: message.id });

function saveCall({ threadId, mime, draftId }: { threadId: string; mime: string; draftId?: string }): GmailCall {
  const mail = carrying(mime, (message) => ({ id: draftId, message: { threadId, ...message } }));
  return draftId
    ? { method: 'put', path: `drafts/${draftId}`, ...mail, units: 15, expect: 'message' }
    : { method: 'post', path: 'drafts', ...mail, units: 10, expect: 'message' };
}

export function createDrafts(
  transport: Transport,
  account: Account,
): Pick<Mailbox, 'drafts' | 'draftMessages' | 'saveDrafts' | 'deleteDrafts'> {
  return {
    drafts: () =>
      allPages<{ drafts?: GmailDraft[]; nextPageToken?: string }>(transport, {
        path: 'drafts',
        query: { maxResults: 500 },
        units: 5,
      })
        .flatMap((page) => page.drafts ?? [])
        .map(toRef),
    draftMessages: (draftIds) =>
      transport
        .all<GmailDraft>(
          draftIds.map((id) => ({ path: `drafts/${id}`, query: { format: 'minimal' }, units: 20, expect: 'message' })),
        )
        .map((result) => attempt(() => toStub(unwrap(result).message, account))),
    saveDrafts: (drafts) =>
      transport.once<GmailDraft>(drafts.map(saveCall)).map((result) => attempt(() => toRef(unwrap(result)))),
    // Not retried here: a second attempt needs a second look at whether the draft is still untouched.
    deleteDrafts: (draftIds) =>
      transport.once(draftIds.map((id) => ({ method: 'delete', path: `drafts/${id}`, units: 10 }))),
  };
}
