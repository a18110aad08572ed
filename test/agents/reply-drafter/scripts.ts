import { htmlToText } from '../../../src/mail/html';
import { type Account, OWNER } from '../../support/account';
import { defaultAnswers, isDrafting } from '../../support/default-answers';

export const BEN = 'Ben Ortiz <ben@example.org>';
export const CAROL = 'Carol Diaz <carol@example.net>';

/** A model that gives these answers to the drafter in turn, and then repeats the last. A string is a body. */
export function drafting(...answers) {
  return (call) => {
    if (!isDrafting(call)) return defaultAnswers(call);
    const answer = answers.length > 1 ? answers.shift() : answers[0];
    return { ...defaultAnswers(call), body: '', ...(typeof answer === 'string' ? { body: answer } : answer) };
  };
}

export const draftingCalls = (account: Account) => account.modelCalls.filter(isDrafting);

export const lastPrompt = (account: Account) => draftingCalls(account).at(-1).user;

/** The draft's own words, without the quoted mail. */
export const bodyOf = (draft) => draft.text.split(/\n\nOn \w+day /)[0];

/** An archived exchange from before the install. */
export function exchanged(account: Account, { from = BEN, cc = undefined, asked = 'Any news?', answered }) {
  const question = account.deliver({ from, cc, text: asked, labels: [] });
  account.deliver({ from: `Mia Keller <${OWNER}>`, to: from, cc, text: answered, inReplyTo: question });
  return account.advance(60_000);
}

export function withDocument(account: Account, name: string, content: string) {
  const folder = account.drive.addFolder('Knowledge');
  account.drive.addFile({ name, content, parent: folder.id });
  return account.set({ REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL: folder.url });
}

/** The sidebar's card for a thread. */
export const openCard = (account: Account, thread) => account.addOn.openMessage(account.messagesOf(thread).at(-1).id);

/** Each text on that card, without its markup. */
export function cardLines(account: Account, thread) {
  const texts = [];
  JSON.stringify(openCard(account, thread).card, (key, value) => {
    if (key === 'text' && typeof value === 'string') texts.push(value);
    return value;
  });
  return texts.map((text) => htmlToText(text).replace(/\s+/g, ' '));
}
