/** Drafts the mail that a mailing's List-Unsubscribe header asks for. The owner sends it, or does not. */
import { type AnyEffectType, defineEffect } from '../../core/effect-type';
import type { UnsubscribeEffect } from '../../core/effects';
import { composeUnsubscribe, unsubscribeOffer } from '../../mail/unsubscribe';

const unsubscribe = defineEffect<UnsubscribeEffect, { mime: string }>({
  kind: 'unsubscribe',
  delivery: 'at-most-once',
  inMailbox: true,
  describe: (_effect, isDryRun) => `${isDryRun ? 'would draft' : 'drafted'} a request to unsubscribe`,
  prepare: ({ original }, { mail }) => {
    const offer = unsubscribeOffer(original);
    const request = 'refusal' in offer ? undefined : offer.mail;
    return request && { mime: composeUnsubscribe(request, original, mail.owner()) };
  },
  write: (intents, { engine: { mailbox } }) => mailbox.saveDrafts(intents.map(({ mime }) => ({ mime }))),
});

export const unsubscribeEffects: AnyEffectType[] = [unsubscribe];
