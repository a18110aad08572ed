import {
  type AgentContext,
  agentSettings,
  batchOf,
  type CardContext,
  clip,
  counted,
  type DigestItem,
  defineAgent,
  type Effect,
  existing,
  type Finding,
  flag,
  isOwnersLabelling,
  newestOfEachThread,
  type OpenThread,
  type Thread,
  type ThreadState,
  titled,
  unique,
  unwrap,
  whileSet,
} from '../../sdk';
import { SCREENED, type Screening, SORTED_AS, screen, sortedAs } from './screen';

const settings = {
  ...agentSettings('SCREENER'),
  enabled: titled(
    'Switched on',
    flag('SCREENER_ENABLED', false, 'Archive cold pitches from strangers, and list them in the digest.'),
  ),
};

/** The owner moved it back to the inbox, or took the label off. */
function isTakenBack({ changes }: Thread): boolean {
  return changes.some(
    (change) =>
      change.kind === 'requested' ||
      (isOwnersLabelling(change) && change.kind === 'unlabelled' && change.label === SCREENED),
  );
}

/** The thread gets the sorter's label back, unless the owner has chosen one. */
function restore({ id, labels }: Thread, { memory }: AgentContext): Effect[] {
  if (!labels.includes(SCREENED)) return [];
  const was = memory.note<Screening>(id)?.was ?? 'review';
  const add = labels.some((label) => label !== SCREENED) ? [] : [was];
  return [{ kind: 'label', threadId: id, add, remove: [SCREENED], reason: 'You let this sender through.' }];
}

function handleThreads(threads: Thread[], context: AgentContext): Effect[] {
  const senders: string[] = [];
  const { effects } = batchOf(threads.filter(isTakenBack)).stepWith(
    // Gmail names a thread after its first message, which is the stranger's.
    (takenBack) => context.mail.headers(takenBack.map(({ id }) => id)),
    (thread, { from }): Effect[] => {
      senders.push(from.email);
      const revisions = [{ to: `- Let through: ${from.email}` }];
      return [{ kind: 'revise', revisions, reason: 'You took back a screened mail.' }, ...restore(thread, context)];
    },
  );
  const others = threads.filter((thread) => !isTakenBack(thread));
  return [...effects, ...screen(others, senders, context)];
}

const MOST_COUNTED = 500;
const MOST_NAMED = 10;
const NAME_CHARS = 40;

/** One line for all that was screened since the last digest. */
function screenedSince({ mail, memory, labelName }: AgentContext, since: number): DigestItem[] {
  const all = newestOfEachThread(mail.search([{ label: SCREENED }], MOST_COUNTED).flatMap(unwrap));
  const threads = all.filter(({ threadId }) => (memory.note<Screening>(threadId)?.at ?? 0) > since);
  if (threads.length === 0) return [];
  const named = existing(mail.headers(threads.slice(0, MOST_NAMED).map(({ id }) => id)));
  const names = unique(named.map(({ from }) => clip(from.name || from.email, NAME_CHARS))).join(', ');
  const [who, label] = [threads.length > MOST_NAMED ? `${names}, …` : names, labelName(SCREENED)];
  return [
    {
      section: { en: 'Screened', de: 'Aussortiert', fr: 'Filtrés', es: 'Filtrados', ja: '振り分け済み' },
      text: {
        en: `${counted(threads.length, 'cold mail')} from ${who}`,
        de: `Kaltakquise (${threads.length}): ${who}`,
        fr: `Démarchage (${threads.length}) : ${who}`,
        es: `Ofertas no solicitadas (${threads.length}): ${who}`,
        ja: `営業メール${threads.length}件: ${who}`,
      },
      detail: {
        en: `Under the label ${label}. Move one to the inbox to let its sender through.`,
        de: `Unter dem Label ${label}. Zurück in den Posteingang verschieben, um den Absender zuzulassen.`,
        fr: `Sous le libellé ${label}. Remettez un message dans la boîte de réception pour autoriser son expéditeur.`,
        es: `En la etiqueta ${label}. Mueve un mensaje a Recibidos para permitir a su remitente.`,
        ja: `ラベル「${label}」にあります。受信トレイに戻すと、その送信者を許可します。`,
      },
      isNews: true,
      threadId: threads.length === 1 ? threads[0]?.threadId : undefined,
    },
  ];
}

function stateOf({ labels, actions }: OpenThread): ThreadState | undefined {
  if (!labels.includes(SCREENED)) return undefined;
  const reason = actions.find(({ agent, kind }) => agent === 'screener' && kind === 'label')?.reason;
  return { label: SCREENED, why: `${reason ?? 'A cold pitch.'} Move it to the inbox to let its sender through.` };
}

function checkModel({ mode, usesModel }: CardContext): Finding[] {
  const message =
    'With no model it goes by wording, and can archive wanted mail that sounds like a pitch. Read its line in the digest.';
  return mode === 'off' || usesModel ? [] : [{ level: 'notice', subject: 'Screener', message }];
}

export const screener = defineAgent({
  id: 'screener',
  name: 'Screener',
  settings,
  // After the sorter, and before the drafter can answer a pitch.
  order: 15,
  labels: [{ name: SCREENED, color: '#ffad47', succeeds: 'summarize', onDemand: true, archives: true }],
  uses: SORTED_AS,
  watches: whileSet(settings.enabled, [...SORTED_AS, SCREENED]),
  followsThreads: true,
  may: ['label', 'archive'],
  readsMail: (thread) => sortedAs(thread) !== undefined || isTakenBack(thread),
  onLabel: handleThreads,
  postLabel: (context) => handleThreads(context.unfinished(), context),
  check: checkModel,
  digest: screenedSince,
  cards: { state: stateOf, lessons: () => ({}) },
});
