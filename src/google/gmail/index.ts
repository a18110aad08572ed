import type { Result } from '../../core/errors';
import type { Suspects } from '../../core/failures';
import { lazy, zip } from '../../core/lists';
import type { LabelSpec, Mailbox, MessageRef } from '../../core/ports/mailbox';
import type { Clock, Slot } from '../../core/ports/platform';
import type { GoogleApi } from '../api';
import { createAccount } from './account';
import { createDrafts } from './drafts';
import { createHistory } from './history';
import { type NameSources, withName } from './owner-name';
import type { Meter } from './quota';
import { createReader } from './reader';
import { relabel } from './relabel';
import { createSearch } from './search';
import { carrying, createTransport } from './transport';

const UNITS_PER_BODY = 60;
const UNITS_FOR_ACTING = 300;
/** A larger job could never find room; it is paced as it goes. */
const MOST_UNITS_TO_ASK_FOR = 5000;

export function createMailbox(
  api: GoogleApi,
  meter: Meter,
  clock: Clock,
  ourLabels: () => LabelSpec[],
  nameSources: NameSources,
  suspects: Slot<Suspects | undefined>,
): Mailbox {
  const transport = createTransport(api, meter, clock, suspects);
  const account = createAccount(transport, ourLabels);
  const { relabelled, ...reader } = createReader(transport, account);
  const searches = createSearch(transport, account);

  return {
    ...reader,
    ...searches,
    ...createHistory(transport, account),
    ...createDrafts(transport, account),
    owner: lazy(() => withName(account.owner(), nameSources, { ...reader, ...searches }, clock)),
    missingLabels: account.missingLabels,
    createLabels: account.createLabels,
    hasRoomFor: (messages) =>
      meter.unitsLeft() >= Math.min(messages * UNITS_PER_BODY + UNITS_FOR_ACTING, MOST_UNITS_TO_ASK_FOR),
    relabel: (changes) => {
      const results = relabel(changes, transport, account);
      relabelled(zip(changes, results).flatMap(([change, result]) => (result.ok ? [change] : [])));
      return results;
    },
    send: (mime) => {
      const mail = carrying(mime, (message) => message);
      return transport.once([
        { method: 'post', path: 'messages/send', ...mail, units: 100, expect: 'id' },
      ])[0] as Result<MessageRef>;
    },
  };
}
