import {
  type AgentContext,
  agentSwitches,
  arrivals,
  batchOf,
  defineAgent,
  type Effect,
  isRealMail,
  labelledBy,
  type Message,
  paragraph,
  section,
  skip,
  type Thread,
  unique,
} from 'mailroom';

const LABEL = 'parcels';
/** UPS, and the postal services' common format. */
const WRITTEN_NUMBER = /\b(?:1Z[A-Z\d]{16}|[A-Z]{2}\d{9}[A-Z]{2})\b/g;
const ANY_NUMBER = /^[A-Z\d]{8,30}$/i;
/** A note holds at most 600 bytes. */
const MOST_PARCELS = 15;

/** Shops often give the number as schema.org data, which works for any carrier. */
function numbersIn({ subject, text, links = [], structuredData = [] }: Message): string[] {
  const declared = structuredData.map(({ trackingNumber }) => String(trackingNumber ?? ''));
  const written = [subject, text, ...links.map(({ url }) => url)].join('\n').match(WRITTEN_NUMBER) ?? [];
  return [...declared.filter((number) => ANY_NUMBER.test(number)), ...written];
}

const hasNews = (thread: Thread): boolean =>
  labelledBy(thread, LABEL) !== undefined || (thread.labels.includes(LABEL) && arrivals(thread, 'INBOX').length > 0);

function trackParcels(threads: Thread[], { mail, memory }: AgentContext): Effect[] {
  return batchOf(threads.filter(hasNews)).stepWith(
    (all) => mail.conversations(all.map(({ id }) => id)),
    (thread, messages): Effect[] => {
      const threadId = thread.id;
      const known = memory.note<string[]>(threadId) ?? [];
      const numbers = unique(messages.filter(isRealMail).flatMap(numbersIn)).slice(-MOST_PARCELS);
      if (numbers.length === 0) return skip(thread, 'It has no tracking number.');
      const added = numbers.filter((number) => !known.includes(number));
      return [
        ...added.map((number): Effect => ({ kind: 'track', threadId, number, reason: 'A parcel is on its way.' })),
        { kind: 'note', threadId, value: numbers },
      ];
    },
  ).effects;
}

export const parcelsAgent = defineAgent({
  id: 'parcels',
  name: 'Parcels',
  settings: agentSwitches('PARCELS'),
  labels: [{ name: LABEL, when: 'A parcel has been shipped, with a tracking number.' }],
  watches: [LABEL],
  followsThreads: true,
  may: ['track'],
  onLabel: trackParcels,
  postLabel: (context) => trackParcels(context.unfinished(), context),
  cards: {
    thread: ({ id }, { memory }) => [section('Parcels', (memory.note<string[]>(id) ?? []).map(paragraph))],
  },
});
