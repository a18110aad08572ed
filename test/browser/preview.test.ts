import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Browser, Page } from 'playwright-core';
import { createSite, serve } from '../../src/cli/preview/server';
import { type Account, API_KEY, OWNER, sandbox } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';
import { launch } from './chromium';

let browser: Browser;
let page: Page;
let servers: Server[];

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());
beforeEach(async () => {
  page = await browser.newPage();
  servers = [];
});
afterEach(async () => {
  await page.close();
  for (const server of servers) server.close().closeAllConnections();
});

async function preview(account: Account): Promise<string> {
  const { url, server } = await serve(createSite(account.google, OWNER), 0);
  servers.push(server);
  await page.goto(url);
  return url;
}

/** Another site on this computer, which notes who connects to it. */
async function otherSite(body = ''): Promise<{ url: string; connections: unknown[] }> {
  const connections: unknown[] = [];
  const server = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(body));
  servers.push(server.on('connection', (socket) => connections.push(socket.remotePort)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, connections };
}

const sidebar = () => page.locator('#sidebar');
const inboxRow = (subject: string) => page.locator('.threads li', { hasText: subject });
const labelsOn = (subject: string) => inboxRow(subject).locator('.chip').allInnerTexts();

async function follow(target: ReturnType<Page['locator']>): Promise<void> {
  await Promise.all([page.waitForEvent('load'), target.click()]);
}

const press = (name: string) => follow(sidebar().getByRole('button', { name, exact: true }));
const goTo = (name: string) => follow(page.locator('nav').getByRole('link', { name }));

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

  await sidebar().getByLabel('API key').fill(API_KEY);
  await press('Start');
  await press('Run now');
  expect([await labelsOn('Lunch'), await labelsOn('Podcast')]).toEqual([['reply_needed'], ['review']]);
  expect(await page.content()).not.toContain(API_KEY);

  await follow(inboxRow('Podcast'));
  await press('todo');
  expect(await page.locator('h1 .chip').allInnerTexts()).toEqual(['todo']);

  await sidebar().getByLabel('Instruction').fill('decline politely');
  await press('Draft a reply');
  expect(await page.locator('article.draft').innerText()).toContain('I must decline.');
  await sidebar().getByLabel('What should change?').fill('in four words');
  await press('Refine');
  await goTo('Inbox');
  await follow(inboxRow('Podcast'));
  expect(await page.locator('article.draft').innerText()).toContain('No, but thank you.');
  expect(await sidebar().innerText()).toMatch(/decline politely.*in four words/s);

  await goTo('Inbox');
  await press('Settings');
  await follow(sidebar().locator('.decorated', { hasText: 'Summarizer' }).getByRole('button'));
  await sidebar().getByLabel('Archive a thread as soon as').check();
  await sidebar().getByLabel('SUMMARIZER_HOUR').fill('25');
  await press('Save');
  expect(await sidebar().innerText()).toContain('SUMMARIZER_HOUR is "25"');
  await sidebar().getByLabel('SUMMARIZER_HOUR').fill('8');
  await press('Save');

  await goTo('Add a message');
  await page.getByLabel('Subject').fill('[summarize] Tea news');
  await follow(page.getByRole('button', { name: 'Deliver' }));
  await goTo('Inbox');
  await press('Run now');
  expect(await inboxRow('Tea news').count()).toBe(0);

  await press('Undo last run');
  expect(await inboxRow('Tea news').count()).toBe(1);
  expect([await labelsOn('Tea news'), await labelsOn('Podcast')]).toEqual([[], ['todo']]);

  await goTo('Prompts');
  expect(await page.locator('main').textContent()).toContain('decline politely');
});

test('on a small laptop, the choice of a dry run is in view when the sidebar first opens', async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await preview(sandbox());
  const choice = await sidebar().getByLabel('Dry run').boundingBox();
  const start = await sidebar().getByRole('button', { name: 'Start', exact: true }).boundingBox();

  expect(choice.y + choice.height).toBeLessThan(400);
  expect(start.y).toBeGreaterThan(choice.y);
});

test('the command serves the sample mailbox, which is sorted and digested without a model', async () => {
  const cli = join(__dirname, '../../dist/cli.js');
  const child = spawn(process.execPath, [cli, 'preview', '--port', '0'], { env: {} });
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0];
      if (url && (await page.goto(url))) break;
    }
    await press('Start');
    await press('Run now');
    expect(await page.locator('.threads .chip[data-label="reply_needed"]').count()).toBeGreaterThan(0);

    await press('Digest now');
    await goTo('Digests and reports');
    await follow(inboxRow('Digest for'));
    expect(await page.frameLocator('iframe').locator('body').innerText()).toContain('without a model');
  } finally {
    child.kill();
  }
});

test('mail runs no script and loads nothing, in the message or in the sidebar', async () => {
  const tracker = await otherSite();
  const markup = `<img src="${tracker.url}pixel" onerror="document.body.append('It ran')">`;
  const html = `<p>Hello</p>${markup}<script>document.body.append('It ran')</script>
    <link rel="stylesheet" href="${tracker.url}style"><iframe src="${tracker.url}frame"></iframe>
    <p style="background:url(${tracker.url}background)">Bye</p><meta http-equiv="refresh" content="0;url=${tracker.url}">`;
  await preview(sandbox().receive({ subject: markup, html }).run());
  expect(await sidebar().innerText()).toContain('<img src=');

  await follow(inboxRow('pixel'));
  await page.waitForLoadState('networkidle');
  const text = await page.frameLocator('main iframe').locator('body').innerText();
  expect(text).toContain('Hello');
  expect(text).not.toContain('It ran');
  expect(tracker.connections).toEqual([]);
});

test('another site cannot post to the preview, and another host name cannot read it', async () => {
  const account = sandbox();
  const url = await preview(account);
  const site = await otherSite(`<form method="post" action="${url}add"><button name="subject" value="x">Go</button>`);

  await page.goto(site.url);
  await follow(page.getByRole('button'));
  expect(await page.locator('body').innerText()).toContain('answers only its own pages');
  expect(account.google.mail.threads()).toEqual([]);
  expect((await page.goto(url.replace('127.0.0.1', 'other.test')))?.status()).toBe(403);
});

test('nothing overflows the width of a phone', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await preview(
    sandbox()
      .receive({ subject: 'W'.repeat(150), text: 'When?' })
      .run(),
  );
  const width = () => page.evaluate('document.documentElement.scrollWidth');

  expect(await width()).toBe(360);
  await follow(inboxRow('WWW'));
  expect(await width()).toBe(360);
});
