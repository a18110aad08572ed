import {
  type AgentContext,
  agentSwitches,
  batchOf,
  clip,
  defineAgent,
  type Effect,
  IMPORTANT_MAIL,
  isNews,
  isRealMail,
  type Matter,
  type Message,
  notifyMaxAgeDays,
  notifyUrl,
  type Thread,
  unlinked,
  whileSet,
} from '../../sdk';

const notifierSettings = { ...agentSwitches('NOTIFIER'), maxAgeDays: notifyMaxAgeDays };

/** Others may read the channel that a notice goes to. */
function noticeText({ from, subject }: Message, { why, isWhyPrivate, due }: Matter): string {
  const heading = `${clip(from.name || from.email, 60)}: ${clip(subject, 120) || '(no subject)'}`;
  return [heading, !isWhyPrivate && why, due && `Due ${due}.`].filter(Boolean).join(' · ');
}

function notify(threads: Thread[], context: AgentContext): Effect[] {
  return batchOf(context.settings.get(notifyUrl) ? threads : [])
    .step((thread) => {
      const matter = context.matter(thread.id);
      const { importance, done, messageId, at = context.now } = matter ?? {};
      const isWanted = importance === 'high' && !done && context.memory.note(thread.id) !== messageId;
      return matter && messageId && isWanted && isNews({ date: at }, context) ? { matter, messageId } : [];
    })
    .stepWith(
      (all) => context.mail.headers(all.map(({ messageId }) => messageId)),
      ({ matter }, message): Effect[] => {
        if (!isRealMail(message)) return [];
        const { threadId, id } = message;
        return [
          {
            kind: 'notify',
            threadId,
            text: unlinked(noticeText(message, matter), [message]),
            reason: 'It is important.',
          },
          { kind: 'note', threadId, value: id },
        ];
      },
    ).effects;
}

/** One notice for each new mail of high importance. The effect keeps to working hours, and merges a burst. */
export const notifier = defineAgent({
  id: 'notifier',
  name: 'Notices of important mail',
  settings: notifierSettings,
  watches: whileSet(notifyUrl, [IMPORTANT_MAIL]),
  may: ['notify'],
  onLabel: notify,
  postLabel: (context) => notify(context.unfinished(), context),
});
