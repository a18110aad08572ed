import {
  type AgentContext,
  agentSwitches,
  categoriesIn,
  DAY,
  type DigestItem,
  defineAgent,
  localTime,
} from '../../sdk';
import { actions, homeSections, ignoredRequests, threadSections } from './cards';
import { afterSorting, REVIEW, rankUndecided, SUMMARIZE } from './rules';
import { sendersIn, unsubscribedIn } from './senders';

const NEVER_OPENED = { fewestMails: 3, mostNamed: 3, wroteWithin: 45 * DAY };

/** For the first digest of a month. Senders that the owner has already decided about are left out. */
function neverOpened(context: AgentContext, since: number): DigestItem[] {
  const { now, timeZone } = context;
  const monthOf = (instant: number): string => localTime(instant, timeZone).date.slice(0, 'YYYY-MM'.length);
  if (monthOf(since) === monthOf(now)) return [];
  const regular = sendersIn(context).filter(
    ({ key, count, lastAt }) =>
      count >= NEVER_OPENED.fewestMails &&
      lastAt > now - NEVER_OPENED.wroteWithin &&
      !unsubscribedIn(context).some((each) => each.key === key),
  );
  return rankUndecided(regular, context)
    .filter(({ opened }) => opened === 0)
    .slice(0, NEVER_OPENED.mostNamed)
    .map(({ name, count }) => ({
      section: {
        en: 'Never opened',
        de: 'Nie geöffnet',
        fr: 'Jamais ouverts',
        es: 'Nunca abiertos',
        ja: '未開封の配信',
      },
      text: name,
      detail: {
        en: `${count} mails. Mute or unsubscribe under Subscriptions in the sidebar.`,
        de: `${count} E-Mails. Stummschalten oder abbestellen: „Subscriptions“ in der Seitenleiste.`,
        fr: `${count} messages. Pour les masquer ou vous désabonner : « Subscriptions » dans le panneau latéral.`,
        es: `${count} mensajes. Para silenciar o darte de baja: «Subscriptions» en el panel lateral.`,
        ja: `${count}通。サイドバーの「Subscriptions」でミュートや配信停止ができます。`,
      },
    }));
}

function stillWriting(context: AgentContext, since: number): DigestItem[] {
  return ignoredRequests(context, since).map((request) => ({
    section: {
      en: 'Still writing',
      de: 'Schreibt weiterhin',
      fr: 'Écrit toujours',
      es: 'Sigue escribiendo',
      ja: '配信が継続中',
    },
    text: request.name,
    detail: {
      en: 'You asked to unsubscribe over two weeks ago. The sidebar offers Mute.',
      de: 'Vor über zwei Wochen abbestellt. Die Seitenleiste bietet „Mute“ an.',
      fr: 'Désabonnement demandé il y a plus de deux semaines. Le panneau latéral propose « Mute ».',
      es: 'Pediste la baja hace más de dos semanas. El panel lateral ofrece «Mute».',
      ja: '配信停止から2週間以上たちました。サイドバーの「Mute」でミュートできます。',
    },
    isNews: true,
  }));
}

export const subscriptions = defineAgent({
  id: 'subscriptions',
  name: 'Subscriptions',
  settings: agentSwitches('SUBSCRIPTIONS'),
  // Straight after the sorter, whose mail is still in hand, and before any agent acts on a muted thread.
  order: 12,
  uses: [SUMMARIZE, REVIEW],
  watches: (_settings, labels) => categoriesIn(labels),
  may: ['label', 'archive', 'unsubscribe'],
  needs: { links: ['*'] },
  readsMail: () => false,
  onLabel: afterSorting,
  postLabel: (context) => afterSorting(context.unfinished(), context),
  digest: (context, since) => [...stillWriting(context, since), ...neverOpened(context, since)],
  cards: { home: homeSections, thread: threadSections, lessons: () => ({}) },
  actions,
});
