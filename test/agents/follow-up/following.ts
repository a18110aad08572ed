import { sandbox } from '../../support/account';
import { defaultAnswers } from '../../support/default-answers';

export const DAY = 86_400_000;
export const QUESTION = { to: 'Ben Ortiz <ben@example.org>', subject: 'Crates', text: 'Can you send the crates?' };
export const NUDGE = 'Hi Ben, any news on the crates?';

export const isJudging = ({ schema }) => JSON.stringify(schema).includes('awaitsAnswer');
export const isNudging = ({ system }) => system.includes('Draft a nudge');

export function script(call) {
  if (isNudging(call)) return { body: NUDGE, note: '' };
  if (!isJudging(call)) return defaultAnswers(call);
  const asks = ({ text, earlier }) => JSON.stringify([text, earlier]).includes('?');
  return { emails: call.emails.map((email) => ({ id: email.id, awaitsAnswer: asks(email) })) };
}

export const installed = (settings = {}) => sandbox({ script, settings }).setup().run();

/** On a Tuesday, the owner has asked Ben something, and Mailroom has seen it. */
export function waiting(settings = {}) {
  const account = installed(settings);
  const mail = account.owner.compose(QUESTION);
  return { account: account.run(), mail };
}

export function nudged() {
  const { account, mail } = waiting();
  return { account, mail, nudge: later(account, 3).onlyDraft() };
}

export const later = (account, days) => account.advance(days * DAY).run();

export const isAwaiting = (account, mail) => account.labelsOf(mail).includes('awaiting_reply');
