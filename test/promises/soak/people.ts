import assert from 'node:assert/strict';
import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { ask } from '../../agents/ask/asking';
import { issueOf, openSubscriptions } from '../../agents/subscriptions/mailings';
import { shown, textOf } from '../../sidebar/cards';
import type { Account, Email } from '../../support/account';

const MAILS_PER_DAY = 150;
const REQUESTS_PER_DAY = 3;
const CORRESPONDENTS = 400;
const EARLIER_REPLIES = 4;
const LISTS = 60;
/** The owner looks at a thread a few runs after it came, and at some never. */
const RUNS_BEFORE_LOOKING = 2;
const PITCH = 'Hi Mia,\n\nWe help companies like yours with SEO. Worth a quick call?\n\nRex';

/** A year of one owner's mail and habits, the same every time. */
export function people(account: Account, runsPerDay: number) {
  let seed = 1;
  const random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(random() * limit);
  const person = (number = below(CORRESPONDENTS)) => `Pat Number${number} <pat${number}@firm${number % 50}.example>`;

  const conversations: { id: string; from: string }[] = [];
  const unseen: string[][] = [];
  const acts = { answered: 0, edited: 0, discarded: 0, corrected: 0, asked: 0, ticked: 0, muted: 0, searched: 0 };
  const muted = new Set<string>();
  let mails = 0;

  /** The mailbox is not new: a draft finds as many earlier replies to learn from in January as in December. */
  function beforeInstall(): void {
    for (let number = 0; number < CORRESPONDENTS * EARLIER_REPLIES; number++) {
      account.owner.compose({ to: person(number % CORRESPONDENTS), subject: `Old ${number}`, text: 'Gladly.\n\nMia' });
    }
  }

  function nextMail(): Email {
    const [roll, list] = [random(), below(LISTS)];
    if (roll < 0.48) return issueOf(`Journal${list}`, { text: '[summarize] The news of the day.' });
    if (roll < 0.5) return { from: `rex@growth${mails}.example`, text: PITCH };
    if (roll < 0.505) {
      const attachments = [{ filename: `bill-${mails}.txt`, mimeType: 'text/plain', content: `Total: ${mails},00 €` }];
      return { from: person(), text: '[invoices] Our bill is enclosed.', attachments };
    }
    if (roll < 0.51) {
      const due = new Date(account.google.now() + (1 + below(30)) * DAY).toISOString().slice(0, 10);
      return { from: person(), text: `[todo] [high] [due ${due}] Please sign the contract by ${due}.` };
    }
    if (roll < 0.55) return { from: person(), text: '[todo] Please sign the form.' };
    const text = random() < 0.3 ? 'Can you make it on Friday?' : '[review] For your information.';
    // Some replies come in threads that the ledger has long forgotten.
    const earlier = roll > 0.85 ? conversations.at(-1 - below(random() < 0.8 ? 50 : conversations.length)) : undefined;
    return { from: earlier?.from ?? person(), inReplyTo: earlier?.id, text };
  }

  function finishTask(id: string, inTasks: boolean): void {
    const { tasks } = account.google;
    const task = inTasks && tasks.all().findLast(({ notes, done }) => !done && notes.includes(id));
    if (task) {
      tasks.tick(task.id);
      acts.ticked++;
    } else account.owner.unlabel(id, 'todo');
  }

  function lookAt(id: string): void {
    const { owner } = account;
    const [roll, { labels }] = [random(), account.google.mail.thread(id)];
    const [draft] = labels.includes('DRAFT') ? account.drafts(id) : [];
    const habits: [applies: unknown, act: keyof typeof acts, perform: () => unknown][] = [
      [draft && roll < 0.45, 'answered', () => owner.send(draft)],
      [draft && roll < 0.7, 'edited', () => owner.send(owner.edit(draft, 'Count me in.\n\nCheerio'))],
      [draft && roll < 0.8, 'answered', () => owner.reply(id)],
      [draft && roll < 0.95, 'discarded', () => owner.discard(draft)],
      [labels.includes('summarize') && roll < 0.02, 'corrected', () => owner.label(id, 'review')],
      [labels.includes('review') && roll < 0.02, 'corrected', () => owner.label(id, 'todo')],
    ];
    const [, act, perform] = habits.find(([applies]) => applies) ?? [];
    if (act) acts[act]++;
    perform?.();
    if (labels.includes('todo') && roll < 0.8) finishTask(id, roll < 0.3);
    if (random() < 0.7) owner.archive(id);
  }

  /** What happens between two runs. Gives the threads that got mail. */
  function betweenRuns(): string[] {
    if (unseen.length >= RUNS_BEFORE_LOOKING) unseen.shift().forEach(lookAt);
    // Now and then she clears out the drafts that she never got round to.
    if (random() < 0.1) account.drafts().slice(0, -30).forEach(account.owner.discard);
    for (let count = 0; count < REQUESTS_PER_DAY / runsPerDay; count++) {
      const from = person();
      const { threadId } = account.owner.compose({ to: from, subject: `Ask ${++acts.asked}`, text: 'Could you help?' });
      conversations.push({ id: threadId, from });
    }
    const received = Array.from({ length: MAILS_PER_DAY / runsPerDay }, () => {
      const email = nextMail();
      const { threadId } = account.deliver(email);
      if (email.from.startsWith('Pat') && !email.inReplyTo) conversations.push({ id: threadId, from: email.from });
      mails++;
      return threadId;
    });
    unseen.push(received);
    return received;
  }

  /** Once a week she asks her mail a question, and every fourth week she mutes the sender that she reads least. */
  function useSidebar(week: number): void {
    const answer = ask(account.advance(HOUR), 'Which form do I have to sign?');
    assert.match(answer.notification ?? textOf(answer), /Please sign the form/);
    acts.searched++;
    if (week % 4 > 0) return;
    openSubscriptions(account);
    const offer = textOf(account.addOn.press('Mute'));
    // She is asked about their old mail only if some is in the inbox.
    if (offer.includes('[From now on only]')) shown(account.addOn.press('From now on only'));
    muted.add(/news@journal\d+\.example/.exec(offer)[0]);
    acts.muted++;
  }

  return {
    beforeInstall,
    betweenRuns,
    useSidebar,
    hasMuted: (address: string) => muted.has(address),
    counts: () => ({ mails, ...acts }),
  };
}
