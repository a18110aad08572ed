import { fieldsOf } from '../../src/testing/sandbox/cards/add-on';
import { withAgents } from '../agents/folder-agent/with-folder';
import { DAY, issueOf, openSubscriptions } from '../agents/subscriptions/mailings';
import { sandbox } from '../support/account';
import { pagesFrom, shown, textOf } from './cards';

const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);
const allOf = (account, first) => pagesFrom(account, first).map(textOf).join('\n');
const distinct = (text: string, pattern: RegExp) => new Set(text.match(pattern)).size;

test('with 90 agents and their labels, every card keeps its distance from the limit and loses nothing', () => {
  const files = numbers(90).map((n) => [
    `a${n}/agent.md`,
    `---\nname: Desk ${n}\nlabel: Topic${n}\nwhen: About ${n}\n---\nWatch.`,
  ]);
  const { account } = withAgents(Object.fromEntries(files));
  const { addOn } = account;
  const { id } = account.deliver({ text: 'When?' });
  account.run();

  const thread = allOf(account, addOn.openMessage(id));
  expect(distinct(thread, /\[Topic\d+\]/g)).toBe(90);
  expect(textOf(addOn.openMessage(id))).toMatch(/\[Open in Gmail\].*\[Ask\].*\[Overview\]/s);
  addOn.openHome();
  expect(distinct(allOf(account, addOn.press('Settings')), /Desk \d+/g)).toBe(90);
  addOn.openHome();
  expect(distinct(allOf(account, addOn.press('Check everything')), /Desk \d+/g)).toBe(90);
});

test('every sender and rule under Subscriptions can be reached, and ticked on any page', () => {
  const rules = numbers(120).map((n) => `- old${n}@shop.example: mute`);
  const { account } = withAgents({ 'subscriptions/memory.md': rules.join('\n') });
  account.receive(...numbers(20).map((n) => issueOf(`Paper${n}`))).run();

  const pages = pagesFrom(account, openSubscriptions(account)).map(textOf);
  expect(distinct(pages.join(), /Paper\d+/g)).toBe(20);
  expect(distinct(pages.join(), /old\d+@/g)).toBe(120);
  for (const page of pages) expect(page).toContain('[Mute ticked]');
});

test('the home card counts the problems that it has no room for', () => {
  const broken = numbers(12).map((n) => [`a${n}/agent.md`, `---\nlabel: Topic${n}\nmay: fly${n}\n---\nWatch.`]);
  const { account } = withAgents(Object.fromEntries(broken));
  const [home] = pagesFrom(account, account.run().addOn.openHome());
  const shownAtHome = distinct(textOf(home), /fly\d+/g);
  expect(textOf(home)).toContain(`And ${12 - shownAtHome} more. Check everything lists them all.`);
  expect(distinct(allOf(account, account.addOn.press('Check everything')), /fly\d+/g)).toBe(12);
});

test('a full home card still opens in under two seconds, and calls no model', () => {
  const account = sandbox().setup();
  const papers = () => numbers(18).map((n) => issueOf(`Paper${n}`));
  account.receive(...papers()).run();
  const ticks = fieldsOf(shown(openSubscriptions(account))).map(({ name }) => [name, 'true']);
  account.addOn.press('Unsubscribe ticked', Object.fromEntries(ticks));
  account
    .advance(15 * DAY)
    .receive(...papers(), ...numbers(16).map(() => ({ text: '[high] When?' })))
    .run(2);

  const [home] = pagesFrom(account, account.addOn.openHome());
  expect(textOf(home)).toMatch(/^16 things need you.*Still writing.*Waiting longest, of 16.*Tokens today/s);
  expect(home.execution?.cost.modelCalls).toBe(0);
  expect(home.execution?.cost.ms).toBeLessThan(2000);
});
