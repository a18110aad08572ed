import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { serve } from '../../src/cli/preview/server';
import { createSite } from '../../src/cli/preview/site';
import { eml } from '../cli/mail-files/saved-mail';
import { type Account, API_KEY, OWNER, sandbox } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';
import { launch, startCommand, Visitor } from './visitor';

const PHONE = { width: 360, height: 740 };
const MINUTE = 60_000;

let browser: Browser;
let page: Page;
let visitor: Visitor;
let cleanUps: (() => unknown)[];
let scriptErrors: Error[];

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());
beforeEach(() => {
  cleanUps = [];
  scriptErrors = [];
});
afterEach(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  expect(scriptErrors).toEqual([]);
});

async function openTab(url: string, options?: BrowserContextOptions): Promise<Visitor> {
  const tab = await browser.newPage(options);
  cleanUps.unshift(() => tab.close());
  tab.on('pageerror', (error) => scriptErrors.push(error));
  tab.setDefaultTimeout(8000);
  await tab.goto(url);
  return new Visitor(tab);
}

async function visit(url: string, options?: BrowserContextOptions): Promise<string> {
  visitor = await openTab(url, options);
  page = visitor.page;
  return url;
}

const closeLater = (server: Server) => cleanUps.push(() => server.close().closeAllConnections());

async function preview(account: Account, options?: BrowserContextOptions): Promise<string> {
  const { url, server } = await serve(createSite(account.google, OWNER), 0);
  closeLater(server);
  return visit(url, options);
}

async function command(...options: string[]): Promise<string> {
  const { url, stop } = await startCommand(...options);
  cleanUps.push(stop);
  return visit(url);
}

/** Another site on this computer, which notes who connects to it. Without a body it never answers. */
async function otherSite(body?: string): Promise<{ url: string; connections: unknown[] }> {
  const connections: unknown[] = [];
  const server = createServer((_, response) => {
    if (body !== undefined) response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  });
  closeLater(server.on('connection', (socket) => connections.push(socket.remotePort)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, connections };
}

const withoutModel = () => sandbox({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } });
const open = (subject: string) => visitor.click(visitor.row(subject));
const mainText = () => visitor.main.innerText();
const draftText = () => visitor.field('Text of the draft').inputValue();
const file = (name: string, content: string | Buffer) => ({ name, mimeType: '', buffer: Buffer.from(content) });
const questionField = (tab = visitor) => tab.sidebar.locator('[name="field:question"]');

async function openSettings(tab = visitor): Promise<void> {
  await tab.sidebar.getByLabel('Sidebar menu').click();
  await tab.click(tab.sidebar.locator('.menu').getByRole('button', { name: 'Settings' }));
}

async function openSummarizerSettings(tab = visitor): Promise<void> {
  await openSettings(tab);
  await tab.click(tab.sidebar.locator('.decorated', { hasText: 'Summarizer' }).getByRole('button'));
}

const settingField = (name: string, tab = visitor) => tab.sidebar.locator(`[name="field:${name}"]`);

async function isInView(text: string): Promise<boolean> {
  const box = await visitor.main.getByText(text, { exact: true }).last().boundingBox();
  return box !== null && box.y >= 0 && box.y + box.height <= page.viewportSize().height;
}

describe('the sidebar', () => {
  test('a new user starts Mailroom, corrects it, drafts a reply, changes a setting and undoes a run', async () => {
    const account = sandbox({ settings: { GEMINI_API_KEY: undefined } });
    account.receive({ subject: 'Lunch', text: 'Are you free?' }, { subject: 'Podcast', text: 'Join our show.' });
    account.answerWith((call) => {
      const body = call.user.includes('in four words')
        ? 'No, but thank you.'
        : 'Thank you for asking, but I must decline.';
      return { ...defaultAnswers(call), ...(isDrafting(call) && { body }) };
    });
    await preview(account);

    await visitor.sidebar.getByLabel('API key').fill(API_KEY);
    await visitor.pressInSidebar('Start');
    await visitor.pressInSidebar('Run now');
    expect([await visitor.labelsOn('Lunch'), await visitor.labelsOn('Podcast')]).toEqual([
      ['reply_needed'],
      ['review'],
    ]);
    expect(await page.content()).not.toContain(API_KEY);

    await open('Podcast');
    await visitor.pressInSidebar('todo');
    expect(await page.locator('h1 .chip').allInnerTexts()).toEqual(['todo']);

    await visitor.enter(visitor.sidebar.getByLabel('What should it say?'), 'decline politely');
    expect(await draftText()).toContain('I must decline.');
    await visitor.enter(visitor.sidebar.getByLabel('What should change?'), 'in four words');
    await visitor.goTo('Inbox');
    await open('Podcast');
    expect(await draftText()).toContain('No, but thank you.');
    expect(await visitor.sidebar.innerText()).toMatch(/decline politely.*in four words/s);
    await visitor.follow('prompts');
    expect(await mainText()).toMatch(
      /Reply drafter · Podcast · in four words.*Reply drafter · Podcast · decline politely/s,
    );

    await visitor.goTo('Inbox');
    await openSummarizerSettings();
    await settingField('SUMMARIZER_ARCHIVE_ON_LABEL').check();
    await visitor.enter(settingField('SUMMARIZER_HOUR'), '25');
    expect(await visitor.sidebar.innerText()).toContain('is "25"');
    await visitor.enter(settingField('SUMMARIZER_HOUR'), '8');

    await visitor.goTo('Add a message');
    await visitor.field('Subject').fill('[summarize] Tea news');
    await visitor.press('Deliver');
    await visitor.goTo('Archived');
    await visitor.pressInSidebar('Run now');
    expect(await visitor.labelsOn('Tea news')).toEqual(['summarize', 'Archived']);

    await visitor.goTo('Inbox');
    expect(await visitor.row('Tea news').count()).toBe(0);
    await visitor.pressInSidebar('Undo last run');
    expect(await visitor.row('Tea news').count()).toBe(1);
    expect([await visitor.labelsOn('Tea news'), await visitor.labelsOn('Podcast')]).toEqual([[], ['todo']]);
  });

  test("Enter in a gap's field fills it in, and answers no other gap", async () => {
    const account = sandbox().receive({ subject: 'Lunch', text: 'Are you free?' });
    const body = 'I can come on [day]. Shall I bring cake? [yes / no]';
    await preview(account.answerWith((call) => ({ ...defaultAnswers(call), ...(isDrafting(call) && { body }) })).run());
    await open('Lunch');
    await visitor.enter(visitor.sidebar.getByLabel('Your answer'), 'Monday');

    const prompts = account.modelCalls.map(({ user }) => user).join();
    expect(prompts + account.onlyDraft().text).toMatch(/For \[day\]: Monday|come on Monday/);
    expect(await draftText()).toContain('[yes / no]');
    expect(prompts).not.toContain('For [yes / no]');
  });

  test('on a small laptop, the choice of a dry run is in view when it first opens', async () => {
    await preview(sandbox(), { viewport: { width: 1280, height: 800 } });
    const choice = await visitor.sidebar.getByLabel('Dry run').boundingBox();
    const start = await visitor.sidebar.getByRole('button', { name: 'Start', exact: true }).boundingBox();

    expect(choice.y + choice.height).toBeLessThan(400);
    expect(start.y).toBeGreaterThan(choice.y);
  });

  test.each([
    ['with a shared key', sandbox],
    ['without a model', withoutModel],
  ])('%s, Start is in view on a small laptop', async (_, account) => {
    await preview(account(), { viewport: { width: 1280, height: 720 } });
    const card = await visitor.sidebar.boundingBox();
    const start = await visitor.sidebar.getByRole('button', { name: 'Start', exact: true }).boundingBox();
    expect(start.y + start.height).toBeLessThan(card.y + card.height);
  });

  test('Back leads to a card as it was left, with its typed text and its scrolling', async () => {
    await preview(withoutModel().receive({ subject: 'Lunch', text: 'Are you free?' }).run());
    await questionField().fill('Half a question');
    await visitor.pressInSidebar('Check everything');
    await visitor.pressInSidebar('Back');

    expect(await questionField().inputValue()).toBe('Half a question');
    expect(await visitor.sidebar.locator('.card').evaluate((card) => card.scrollTop)).toBeGreaterThan(0);
  });

  test('a switch is named as it reads', async () => {
    await preview(withoutModel().setup());
    await openSummarizerSettings();
    const name = "Debug log Log the size of each layer of this agent's prompts.";
    expect(await visitor.sidebar.getByRole('checkbox', { name }).count()).toBe(1);
  });

  test('without a model, one press in view starts Mailroom and sorts the mail', async () => {
    await preview(withoutModel().receive({ subject: 'Lunch', text: 'Are you free on Monday?' }), {
      viewport: { width: 1360, height: 850 },
    });
    const start = await visitor.main.getByRole('button', { name: 'Start without a model' }).boundingBox();
    expect(start.y + start.height).toBeLessThan(850);

    await visitor.press('Start without a model');
    expect(await visitor.labelsOn('Lunch')).toEqual(['reply_needed']);
    expect(await visitor.sidebar.innerText()).toMatch(/All is well\s+Last good run/);
  });

  test('with a model, only the welcome card starts it, and no mail is sent to the model until asked', async () => {
    const account = sandbox().receive({ subject: 'Lunch', text: 'Are you free on Monday?' });
    await preview(account);
    expect(await visitor.main.getByRole('button', { name: /^Start/ }).count()).toBe(0);

    await visitor.pressInSidebar('Start');
    expect(account.modelCalls.map(({ user }) => user).join()).not.toContain('Lunch');
    await visitor.press('Sort it now');
    expect(await visitor.labelsOn('Lunch')).toEqual(['reply_needed']);
  });

  test('each tab has its own, and loses no typed text to the other tab or to a run', async () => {
    const account = withoutModel().receive({ subject: 'Lunch', text: 'Are you free on Monday?' }).run();
    const url = await preview(account);
    await openSummarizerSettings();
    await settingField('SUMMARIZER_HOUR').fill('9');
    await visitor.goTo('Add a message');
    await visitor.field('Text').fill('Half a thought');
    await visitor.field('Attachments').setInputFiles(file('notes.txt', 'Notes'));

    const other = await openTab(url);
    await other.click(other.row('Lunch'));
    await questionField(other).fill('When is lunch?');
    await other.press('Run the trigger');
    await visitor.press('Run the trigger');
    await visitor.pressInSidebar('Save');
    await visitor.press('Deliver');
    await questionField(other).press('Enter');
    await other.settled();

    expect(account.google.userProperties.all().SUMMARIZER_HOUR).toBe('9');
    expect(await mainText()).toMatch(/Half a thought.*notes\.txt/s);
    expect(await other.sidebar.innerText()).toMatch(/When is lunch\?.*free on Monday/s);
  });
});

describe('finding mail and prompts', () => {
  const numbered = (count: number, text: string) =>
    Array.from({ length: count }, (_, n) => ({
      subject: `${n % 4 ? 'Order' : 'Café'} ${n}.`,
      from: `p${n}@s${n}.example`,
      text,
    }));

  test('a search and its page stay through a run, a button and a visit to a thread', async () => {
    await preview(
      withoutModel()
        .receive(...numbered(80, 'Thanks.'))
        .setup(),
    );
    await visitor.enter(page.getByLabel('Search mail'), 'order');
    await visitor.follow('Older');
    const place = async () => [
      await page.locator('.pager small').innerText(),
      await page.getByLabel('Search mail').inputValue(),
    ];

    await visitor.press('Run the trigger');
    await visitor.pressInSidebar('Pause');
    await open('Order 1.');
    await visitor.press('Archive');
    await visitor.follow('Search');
    expect(await place()).toEqual(['51–60 of 60', 'order']);
    expect(await visitor.labelsOn('Order 1.')).toContain('Archived');

    await visitor.follow('Newer');
    expect(await place()).toEqual(['1–50 of 60', 'order']);
    await visitor.enter(page.getByLabel('Search mail'), 'CAFE from:p12@');
    expect(await visitor.main.locator('.what bdi').allInnerTexts()).toEqual(['Café 12.']);
    await page.goBack();
    await visitor.row('Order 79.').waitFor();
  });

  test('a thread links to its prompts, whose titles tell them apart, and the list of all has pages', async () => {
    await preview(
      sandbox()
        .receive(...numbered(52, 'Can you confirm?'))
        .setup(),
    );
    await visitor.press('Run the trigger');
    await visitor.goTo('Prompts');
    const titles = () => visitor.main.locator('.items span > span').allInnerTexts();
    const newest = await titles();
    await visitor.follow('Older');
    const all = [...newest, ...(await titles())];
    expect(all.length).toBeGreaterThan(52);
    expect(new Set(all).size).toBe(all.length);

    await visitor.goTo('Inbox');
    await open('Order 7.');
    await visitor.follow('2 prompts');
    expect(await titles()).toEqual([
      'Reply drafter · Order 7.',
      expect.stringMatching(/^Categorizer · .*, and \d+ more$/),
    ]);
    await visitor.follow('Reply drafter');
    expect(await mainText()).toMatch(/System message.*EMAIL DATA.*p7@s7\.example.*Answer.*"body"/s);
  });
});

describe('time and slow work', () => {
  test('after many days, a run moves the clock by minutes', async () => {
    const account = withoutModel().receive({ text: 'Are you free?' }).run();
    await preview(account);
    // Nine days of triggers add up to this much work, and would take long to run.
    const totals = account.google.totals;
    account.google.totals = () => ({ ...totals(), ms: 60 * MINUTE });
    const minutesTakenBy = async (button: string) => {
      const before = account.google.now();
      await visitor.press(button);
      return Math.round((account.google.now() - before) / MINUTE);
    };

    account.advance(9 * 1440 * MINUTE).receive({ text: 'Are you back?' });
    expect(await minutesTakenBy('Run the trigger')).toBeLessThan(5);
    expect(await minutesTakenBy('Wait 5 minutes')).toBe(5);
    expect(await visitor.notice()).toMatch(/The trigger ran \d times?\./);
    await page.getByLabel('Close the notice').click();
    expect(await visitor.notice()).toBe('');
  });

  test('while the model hangs, every tab says so and can be used, and Stop ends the wait', async () => {
    const model = await otherSite();
    const settings = ['MODEL_PROVIDER=openai', 'MODEL=slow', `MODEL_BASE_URL=${model.url}v1`];
    const url = await command('--limit', '3', ...settings.flatMap((setting) => ['--set', setting]));
    const waiting = (tab: Visitor) => tab.page.locator('#busy', { hasText: 'Waiting for the model' }).waitFor();

    await visitor.sidebar.getByRole('button', { name: 'Start', exact: true }).click();
    await waiting(visitor);
    await page.locator('nav').getByRole('link', { name: 'Add a message' }).click();
    await visitor.field('Subject').fill('Typed meanwhile');
    const other = await openTab(url);
    await other.click(other.row('Your weekly payout'));
    await waiting(other);
    expect(await other.main.innerText()).toContain('We have sent');

    await other.page.getByRole('button', { name: 'Stop' }).click();
    await visitor.settled();
    await other.page.locator('#busy').waitFor({ state: 'hidden' });
    await other.sidebar.locator('.card').waitFor();
    expect(model.connections.length).toBeGreaterThan(0);
    expect(await visitor.field('Subject').inputValue()).toBe('Typed meanwhile');
    expect(await page.locator('#busy').isVisible()).toBe(false);
  });
});

describe('a thread', () => {
  test('opens at its newest message, shows To and Cc apart, and takes an answer from either side', async () => {
    const account = withoutModel().receive({ subject: 'Plans', text: 'A line.\n'.repeat(60) });
    for (let n = 0; n < 12; n++)
      account.advance(MINUTE).receive({ inReplyTo: 'Plans', text: 'Another line.\n'.repeat(60) });
    account.advance(MINUTE).receive({ inReplyTo: 'Plans', cc: 'Tom <tom@example.com>', text: 'The last word' });
    await preview(account.setup());
    await open('Plans');
    expect(await isInView('The last word')).toBe(true);
    expect(await page.locator('.message[open] .recipients').allInnerTexts()).toEqual([
      `To Mia Keller <${OWNER}>`,
      'Cc Tom <tom@example.com>',
    ]);

    for (const [text, button] of [
      ['Here is my plan.', 'Send as the owner'],
      ['Can you send it again?', 'Receive from Ben Ortiz'],
    ]) {
      await visitor.main.getByText('Write an answer').click();
      await visitor.field('Text of the answer').fill(text);
      await visitor.press(button);
      expect(await isInView(text)).toBe(true);
    }
    await visitor.press('Run the trigger');
    const [mine, theirs] = account
      .messagesOf('Plans')
      .filter(({ labels }) => !labels.includes('DRAFT'))
      .slice(-2);
    expect(mine).toMatchObject({
      from: { address: OWNER },
      to: [{ address: 'ben@example.org' }],
      text: 'Here is my plan.',
    });
    expect(theirs).toMatchObject({ from: { address: 'ben@example.org' }, text: 'Can you send it again?' });
    expect(await draftText()).toContain('Can you send it again?');
  });

  test('a draft is edited, and Send warns of the gaps that are left', async () => {
    const account = withoutModel()
      .receive({ subject: 'Lunch', text: 'Are you free [on Monday]?' }, { subject: 'Tea', text: 'Do you have any?' })
      .run();
    await preview(account);
    await open('Tea');
    await visitor.press('Send (simulated)');
    expect(await visitor.notice()).toContain('still has 1 gap');
    expect(account.drafts('Tea')).toHaveLength(1);
    const anyway = await page.getByRole('button', { name: 'Send anyway' }).boundingBox();
    expect(anyway.y + anyway.height).toBeLessThan((await page.locator('.notice').boundingBox()).y);
    await visitor.press('Send anyway');
    expect(account.drafts('Tea')).toEqual([]);

    await visitor.goTo('Drafts');
    await open('Lunch');
    await visitor.field('Text of the draft').fill('Yes, at noon.');
    await visitor.press('Save draft');
    expect(account.onlyDraft('Lunch').text).toMatch(/^Yes, at noon\.\n\nOn .*\n> Are you free/);
    await visitor.press('Send (simulated)');
    expect(account.messagesOf('Lunch').at(-1)).toMatchObject({
      labels: ['SENT'],
      text: expect.stringMatching(/^Yes, at noon/),
    });
  });

  test('text typed into a draft outlasts an edit, and a discard, in another tab', async () => {
    const account = withoutModel().receive({ subject: 'Lunch', text: 'Are you free?' }).run();
    await preview(account);
    await open('Lunch');
    await visitor.field('Text of the draft').fill('Mine');
    account.google.owner.editDraft(account.onlyDraft().draftId, { text: 'Theirs' });
    await visitor.press('Save draft');
    expect([await visitor.notice(), await draftText(), account.onlyDraft().text]).toEqual([
      expect.stringContaining('has changed'),
      'Mine',
      'Theirs',
    ]);

    account.google.owner.discardDraft(account.onlyDraft().draftId);
    await visitor.press('Save draft');
    expect([await visitor.notice(), await draftText()]).toEqual([expect.stringContaining('sent or discarded'), 'Mine']);
  });
});

describe('bringing mail and documents', () => {
  test("an attachment shows its text, or why it is unread, and a file's name stays text", async () => {
    await preview(withoutModel());
    await visitor.goTo('Add a message');
    const utf16 = Buffer.from('\ufeffSencha,<b>4 €</b>\r\n', 'utf16le');
    await visitor.field('Attachments').setInputFiles([file('<i>Größen.csv', utf16), file('empty.pdf', '')]);
    await visitor.field('From').fill('Ben');
    await visitor.press('Deliver');
    expect(await visitor.notice()).toContain('From has "Ben", which is no address');
    await visitor.field('From').fill('ben@example.org');
    await visitor.press('Deliver');

    await visitor.follow('<i>Größen.csv');
    expect(await mainText()).toContain('Sencha,<b>4 €</b>');
    const [download] = await Promise.all([page.waitForEvent('download'), visitor.follow('Download')]);
    expect(Buffer.concat(await (await download.createReadStream()).toArray())).toEqual(utf16);
    await visitor.follow('(no subject)');
    await visitor.follow('empty.pdf');
    expect(await mainText()).toContain('Not read. It is empty.');
  });

  test('a dropped .eml file arrives, and a file that is no mail is refused without loss', async () => {
    await preview(withoutModel());
    await visitor.goTo('Add a message');
    await visitor.field('Subject').fill('Still here');
    await visitor.field('Saved mail').setInputFiles(file('photo.eml', Buffer.from([0x89, 0x50, 0, 1])));
    await visitor.press('Add to the inbox');
    expect(await visitor.notice()).toContain('photo.eml has no mail headers');
    expect(await visitor.field('Subject').inputValue()).toBe('Still here');

    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const files = new DataTransfer();
        files.items.add(new File([text], 'saved.eml'));
        return files;
      },
      String(eml({ Subject: 'Dropped' }, 'From my disk')),
    );
    await page.dispatchEvent('nav', 'dragover', { dataTransfer });
    expect(await page.getByText('Drop .eml files').isVisible()).toBe(true);
    await page.dispatchEvent('nav', 'drop', { dataTransfer });
    await visitor.settled();
    expect(await mainText()).toMatch(/Dropped.*From my disk/s);
  });

  test('the starter folder opens from the sidebar, and an edit or a new document takes effect at once', async () => {
    const account = withoutModel().run();
    await preview(account);
    await visitor.goTo('Mailroom folder');
    await visitor.press('Create a starter folder');
    await visitor.goTo('Inbox');
    await openSettings();
    await visitor.click(visitor.sidebar.getByRole('link', { name: 'Open the folder' }));

    await visitor.follow('categorizer/memory.md');
    await visitor.field('Text').fill('ben@example.org: todo');
    await visitor.press('Save');
    account.receive({ subject: 'Hello' });
    await visitor.press('Run the trigger');
    expect(account.labelsOf('Hello')).toEqual(['todo']);

    await visitor.goTo('Mailroom folder');
    await visitor.follow('Add a document');
    await visitor.field('Path').fill('knowledge/parking.md');
    await visitor.field('Text').fill('Parking is free behind the <b>warehouse</b>.');
    await visitor.press('Add');
    await visitor.goTo('Ask');
    await visitor.enter(visitor.field('Question'), 'Where is the parking?');
    expect(await page.locator('blockquote').innerText()).toContain('behind the <b>warehouse</b>');
  });
});

test('with the plain sample, the command shows a digest, rows, files, tasks, notices and archiving, all within a phone', async () => {
  await command();
  await visitor.start();
  expect(await visitor.notice()).toMatch(/Dealt with \d+ threads\..*drafts/s);
  expect(await visitor.sidebar.innerText()).toMatch(/Last good run/);
  const overflowing: string[] = [];
  const tour = async (name: string, button?: string) => {
    await visitor.goTo(name);
    if (button) await visitor.press(button);
    await page.setViewportSize(PHONE);
    if ((await page.evaluate('document.documentElement.scrollWidth')) !== PHONE.width) overflowing.push(name);
    await page.setViewportSize({ width: 1280, height: 720 });
    return mainText();
  };

  expect(await tour('Sheets')).toMatch(/Boxwright Packaging\s+BW-20931\s+642/);
  await tour('Filed documents');
  await visitor.follow('BW-20931.pdf');
  expect(await mainText()).toContain('Amount due: £642.00');
  expect(await tour('Tasks', 'Switch tasks on, and run')).toContain('November bank statements');
  expect(await tour('Notices', 'Try it with an urgent mail')).toContain('your cover ends tomorrow');
  expect(await tour('Archived', 'Switch that on, and receive a newsletter')).toContain('Window displays');
  for (const name of ['Mailroom folder', 'Add a message', 'Ask', 'Prompts']) await tour(name);
  await tour('Digest', 'Send the digest now');
  expect(overflowing).toEqual([]);

  const digest = page.frameLocator('iframe');
  expect(await digest.locator('body').innerText()).toContain('without a model');
  await digest.getByRole('link', { name: 'November bank statements' }).click();
  await visitor.main.getByRole('heading', { name: 'November bank statements' }).waitFor();
});

describe('for everyone', () => {
  test('on a phone nothing overflows, and the menu fits', async () => {
    const account = sandbox()
      .receive({ subject: 'W'.repeat(150), text: 'When?' })
      .run();
    account.google.owner.createLabel('L'.repeat(80));
    await preview(account, { viewport: PHONE });
    const width = () => page.evaluate('document.documentElement.scrollWidth');
    expect(await width()).toBe(PHONE.width);
    await open('WWW');
    expect(await width()).toBe(PHONE.width);

    await page.getByLabel('Menu', { exact: true }).click();
    const menu = await page
      .locator('nav')
      .evaluate((nav) => [nav.getBoundingClientRect().right, nav.scrollWidth - nav.clientWidth]);
    expect(menu[0]).toBeLessThan(PHONE.width);
    expect(menu[1]).toBe(0);
    await visitor.goTo('Drafts');
    expect([await page.locator('nav').isVisible(), await page.locator('h1').innerText()]).toEqual([false, 'Drafts']);
  });

  test('the keyboard alone finds and opens a thread, and keeps its place through a button', async () => {
    await preview(withoutModel().receive({ subject: 'Lunch' }, { subject: 'Tea' }).setup());
    const focused = () => page.locator(':focus').innerText();
    const keys = async (...names: string[]) => {
      for (const name of names) {
        await page.keyboard.press(name);
        await visitor.settled();
      }
    };

    await keys('/', 't', 'e', 'a', 'Enter', 'Tab', 'Enter');
    expect([await focused(), await visitor.notice()]).toEqual([
      'Run the trigger',
      expect.stringContaining('2 threads'),
    ]);
    await keys('Escape', 'Shift+Tab', 'Shift+Tab', 'Shift+Tab');
    expect([await focused(), await visitor.notice()]).toEqual(['Skip to the page', '']);
    await keys('Enter', 'Tab', 'Enter', 'Tab');
    expect([await page.locator('h1 bdi').innerText(), await focused()]).toEqual(['Tea', 'Search']);
  });

  test('among buttons that look alike, the focus stays on the one that was pressed', async () => {
    await preview(withoutModel().run());
    await openSettings();
    await visitor.pressInSidebar('Create a starter folder');
    await visitor.pressInSidebar('Add a ready-made agent');
    await visitor.sidebar.getByRole('button', { name: 'Add', exact: true }).nth(1).press('Enter');
    await visitor.settled();
    await page.keyboard.press('Enter');
    await visitor.settled();
    expect(await visitor.notice()).toContain('You have agents/receipts already');
  });

  test('a double click does not press the button that its first half put there', async () => {
    await preview(withoutModel().receive({ subject: 'Lunch' }).run());
    await open('Lunch');
    await visitor.press('Archive');
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await visitor.settled();
    expect(await page.locator('h1 .chip').allInnerTexts()).toContain('Archived');
  });

  test('when the preview has been stopped, the page says so and keeps what was typed', async () => {
    await preview(withoutModel());
    await visitor.goTo('Add a message');
    await visitor.field('Text').fill('Not lost');
    await cleanUps.pop()();
    await visitor.press('Deliver');
    expect([await visitor.notice(), await visitor.field('Text').inputValue()]).toEqual([
      expect.stringContaining('does not answer'),
      'Not lost',
    ]);
  });

  test('a reload asks first when it would lose typed text', async () => {
    await preview(withoutModel());
    await visitor.goTo('Add a message');
    await visitor.field('Text').pressSequentially('Hi');
    const asked = page.waitForEvent('dialog');
    await page.evaluate('setTimeout(() => location.reload())');
    await (await asked).dismiss();
    expect(await visitor.field('Text').inputValue()).toBe('Hi');
  });

  test('in dark mode the page is dark and its text is light', async () => {
    await preview(withoutModel(), { colorScheme: 'dark' });
    const red = (property: string) =>
      visitor.main.evaluate((main, name) => Number(/\d+/.exec(getComputedStyle(main)[name])), property);
    expect(await red('backgroundColor')).toBeLessThan(64);
    expect(await red('color')).toBeGreaterThan(192);
  });

  test('without scripts, the forms still work', async () => {
    await preview(withoutModel().receive({ subject: 'Lunch', text: 'Are you free?' }), { javaScriptEnabled: false });
    await visitor.start();
    expect(await visitor.labelsOn('Lunch')).toEqual(['reply_needed']);
    await page.getByLabel('Close the notice').click();
    expect(await visitor.notice()).toBe('');
  });
});

describe('guards', () => {
  test('mail runs no script and loads nothing, in the message or in the sidebar', async () => {
    const tracker = await otherSite('');
    const markup = `<img src="${tracker.url}pixel" onerror="document.body.append('It ran')">`;
    const html = `<p>Hello</p>${markup}<script>document.body.append('It ran')</script>
      <link rel="stylesheet" href="${tracker.url}style"><iframe src="${tracker.url}frame"></iframe>
      <p style="background:url(${tracker.url}background)">Bye</p><meta http-equiv="refresh" content="0;url=${tracker.url}">`;
    await preview(sandbox().receive({ subject: markup, html }).run());
    expect(await visitor.sidebar.textContent()).toContain('<img src=');

    await open('pixel');
    const body = page.frameLocator('main iframe').locator('body');
    await body.getByText('Bye').waitFor();
    await page.frames()[1].waitForLoadState('networkidle');
    expect(await body.innerText()).not.toContain('It ran');
    expect(tracker.connections).toEqual([]);
  });

  test('another site cannot post to the preview, and another host name cannot read it', async () => {
    const account = sandbox();
    const url = await preview(account);
    const site = await otherSite(
      `<form method="post" action="${url}add"><button name="from" value="a@example.org">Go</button>`,
    );

    await page.goto(site.url);
    await Promise.all([page.waitForEvent('load'), page.getByRole('button').click()]);
    expect(await page.locator('body').innerText()).toContain('answers only its own pages');
    expect(account.google.mail.threads()).toEqual([]);
    expect((await page.goto(url.replace('127.0.0.1', 'other.test')))?.status()).toBe(403);
  });
});
