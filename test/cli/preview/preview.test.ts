import { request } from 'node:http';
import { serve } from '../../../src/cli/preview/server';
import { createSite } from '../../../src/cli/preview/site';
import { createSandbox } from '../../../src/testing/sandbox';
import { eml, mbox } from '../mail-files/saved-mail';

const code = `
  function button(text, name) {
    return CardService.newTextButton().setText(text).setOnClickAction(CardService.newAction().setFunctionName(name));
  }
  function cardOf(...widgets) {
    const section = CardService.newCardSection();
    widgets.forEach((widget) => section.addWidget(widget));
    return CardService.newCardBuilder().addSection(section).build();
  }
  const paragraph = (text) => CardService.newTextParagraph().setText(text);
  function home() {
    return cardOf(
      paragraph('<b>Home</b> &lt;script&gt; <a href="https://example.com/?a&amp;b">link</a>'),
      CardService.newTextInput().setFieldName('name').setTitle('Name').setValue('"><i>'),
      CardService.newSelectionInput().setType(CardService.SelectionInputType.CHECK_BOX).setFieldName('on').addItem('On', 'yes', true),
      button('Fail', 'fail'),
      button('Save', 'save'));
  }
  const message = () => cardOf(paragraph('About a message'));
  function onMessage() { return [message()]; }
  function fail() { throw new Error('It broke'); }
  function save(event) {
    const inputs = event.commonEventObject.formInputs;
    const card = cardOf(paragraph('Saved ' + inputs.name.stringInputs.value[0] + (inputs.on ? ', on' : ', off')));
    return CardService.newActionResponseBuilder().setNavigation(CardService.newNavigation().pushCard(card)).build();
  }`;

const manifest = {
  timeZone: 'Etc/UTC',
  runtimeVersion: 'V8',
  oauthScopes: ['https://www.googleapis.com/auth/gmail.addons.execute'],
  addOns: {
    common: {
      name: 'Test',
      logoUrl: 'https://example.com/logo.png',
      homepageTrigger: { runFunction: 'home' },
      openLinkUrlPrefixes: ['*'],
    },
    gmail: { contextualTriggers: [{ unconditional: {}, onTriggerFunction: 'onMessage' }] },
  },
};

let sandbox: ReturnType<typeof createSandbox>;
let preview: Awaited<ReturnType<typeof serve>>;

beforeEach(async () => {
  sandbox = createSandbox({
    bundle: { code, manifest },
    addresses: [{ address: 'mia@example.com' }],
    now: Date.UTC(2021, 0),
  });
  preview = await serve(createSite(sandbox, 'mia@example.com'), 0);
});
afterEach(() => new Promise((closed) => preview.server.close(closed)));

function visit(path, form = undefined, headers = {}) {
  const url = new URL(path, preview.url);
  const options = {
    agent: false,
    method: form ? 'POST' : 'GET',
    headers: { ...(form && { origin: url.origin }), ...headers },
  };
  return new Promise((resolve) => {
    request(url, options, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body });
    }).end(form && String(new URLSearchParams(form)));
  });
}

async function press(text, fields = {}) {
  const { body } = await visit('/');
  const [, turn] = /name="turn" value="(\d+)"/.exec(body);
  const [, name, value = ''] = new RegExp(`name="(\\w+)"(?: value="(\\d+)")?[^<>]*>${text}<`).exec(body);
  await visit('/sidebar', { turn, [name]: value, ...fields });
  return (await visit('/')).body;
}

test("a card shows Google's few tags, and all else as text", async () => {
  const { body, headers } = await visit('/');
  expect(body).toContain('<b>Home</b> &lt;script&gt; <a class="" href="https://example.com/?a&amp;b"');
  expect(body).toContain('value="&quot;&gt;&lt;i&gt;"');
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; style-src 'self';/);
});

test('a button runs its function with what was typed and unticked, and Back returns', async () => {
  expect(await press('Save', { 'field:name': 'Zoë' })).toContain('Saved Zoë, off');
  expect(await press('←')).toContain('<b>Home</b>');
});

test('a callback that fails says so and leaves the card', async () => {
  expect(await press('Fail')).toMatch(/<b>Home<\/b>.*The add-on failed: It broke/s);
});

test('a double click presses once, and is not scolded', async () => {
  const { body } = await visit('/');
  const form = { turn: /name="turn" value="(\d+)"/.exec(body)[1], click: '1', 'field:name': 'Zoë' };
  await visit('/sidebar', form);
  await visit('/sidebar', form);

  expect((await visit('/')).body).toMatch(/^(?!.*had changed).*Saved Zoë/s);
  expect(await press('←')).toContain('<b>Home</b>');
});

test('a form from an earlier card presses nothing', async () => {
  await visit('/');
  await visit('/sidebar', { turn: '0', click: '1', 'field:name': 'x' });
  expect((await visit('/')).body).toMatch(/<b>Home<\/b>.*The sidebar had changed/s);
});

test('a message can be added, opened and labelled', async () => {
  sandbox.owner.createLabel('todo');
  await visit('/add', { from: 'ben@example.org', to: 'mia@example.com', subject: '<i>Grüße</i>', text: '<script>' });
  const [{ id }] = sandbox.mail.threads();
  await visit('/relabel', { thread: id, label: 'todo' });
  expect((await visit('/label/todo')).body).toContain('&lt;i&gt;Grüße&lt;/i&gt;');
  expect((await visit(`/thread/${id}`)).body).toMatch(/<pre dir="auto">&lt;script&gt;.*About a message/s);
});

test("a message's HTML is served only in a frame that can run and load nothing", async () => {
  const markup = '<link rel="preconnect" href="https://tracker.invalid"><img src="https://tracker.invalid/p.gif">';
  const { id, threadId } = sandbox.mail.deliver(eml({ 'Content-Type': 'text/html' }, markup));
  const page = await visit(`/thread/${threadId}`);
  const frame = await visit(`/frame/${id}`);
  expect(page.body).toContain(`<iframe sandbox="" src="/frame/${id}"`);
  expect(page.body).not.toContain('tracker.invalid');
  expect(frame.headers['content-security-policy']).toMatch(/^default-src 'none';.* img-src data:;.* sandbox$/);
  expect(frame.body).not.toContain('<link');
});

test('other host names and origins are refused', async () => {
  const refused = [
    await visit('/', undefined, { host: 'other.invalid' }),
    await visit('/', undefined, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }),
    await visit('/add', { subject: 'x' }, { origin: 'http://other.invalid' }),
    await visit('/add', { subject: 'x' }, { origin: 'null' }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect(sandbox.mail.threads()).toEqual([]);
  expect(preview.server.address()).toMatchObject({ address: '127.0.0.1' });
});

describe('uploads', () => {
  async function upload(path, files, fields = {}) {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, String(value));
    for (const [name, content] of Object.entries(files)) body.append('files', new Blob([content as Buffer]), name);
    const url = new URL(path, preview.url);
    const headers = { origin: url.origin, 'x-sidebar': '', connection: 'close' };
    const response = await fetch(url, { method: 'POST', body, headers });
    return { status: response.status, body: await response.text() };
  }
  const messages = () => sandbox.mail.threads().flatMap((thread) => thread.messages);
  const saved = eml({ Subject: 'Grüße' }, 'Schöne Größe');

  test.each([
    ['CRLF and a byte-order mark', `\ufeff${saved.replaceAll('\n', '\r\n')}`],
    ['bare carriage returns', saved.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\ufeff${saved}`, 'utf16le')],
    ['Windows-1252', Buffer.from(saved, 'latin1')],
    ['an mbox separator', mbox(saved)],
  ])('saved mail with %s reads as a clean file does', async (_, content) => {
    await upload('/import', { 'saved.eml': content });
    expect(messages()).toMatchObject([{ subject: 'Grüße', text: 'Schöne Größe\n', labels: ['UNREAD', 'INBOX'] }]);
  });

  test.each([
    ['', 'bad.eml is empty; give an mbox file or an .eml file.'],
    ['Dear diary', 'bad.eml has no mail headers'],
    ['PK\x03\x04', 'bad.eml is a zip archive; unpack it'],
    ['\x89PNG\0\0', 'bad.eml has no mail headers'],
  ])('%j is refused with its cause, and does not hold up a good file', async (content, cause) => {
    expect(await upload('/import', { 'bad.eml': content })).toEqual({
      status: 422,
      body: expect.stringContaining(cause),
    });
    expect((await upload('/import', { 'bad.eml': content, 'good.eml': saved })).body).toContain(cause);
    expect(messages()).toHaveLength(1);
  });

  test('an mbox keeps its threads, and mail that is there already is not added again', async () => {
    const first = eml({ 'Message-ID': '<first@example.org>', Subject: 'Tea' });
    const file = mbox(first, eml(), eml({ References: '<first@example.org>', Subject: 'Re: Tea' }));
    await upload('/import', { 'all.mbox': file });
    expect((await upload('/import', { 'first.eml': first })).body).toContain('first.eml is in the mailbox already');
    expect(sandbox.mail.threads().map((thread) => thread.messages.length)).toEqual([1, 2]);
  });

  test('more than Gmail takes is refused', async () => {
    const megabytes = (count) => Buffer.alloc(count * 1024 * 1024);
    const tooLarge = await upload('/add', { 'a.bin': megabytes(26) }, { from: 'ben@example.org' });
    expect(tooLarge).toEqual({
      status: 422,
      body: expect.stringContaining('come to 26.0 MB, and Gmail takes 25.0 MB'),
    });
    expect(await upload('/import', { 'a.eml': megabytes(41) })).toEqual({
      status: 413,
      body: expect.stringContaining('over 40 MB'),
    });
    expect(messages()).toEqual([]);
  });

  test('an attachment is only ever downloaded, and a line break in a field adds no header', async () => {
    const fields = { from: 'ben@example.org', subject: 'Hi\r\nBcc: eve@example.org' };
    await upload('/add', { '請求書 1.html': '<script>alert(1)</script>' }, fields);
    const [{ id, bcc, attachments }] = messages();
    const { headers } = await visit(`/attachment/${id}/0?download`);
    expect([bcc, attachments]).toEqual([[], ['請求書 1.html']]);
    expect(headers['content-type']).toBe('application/octet-stream');
    expect(decodeURIComponent(headers['content-disposition'])).toBe("attachment; filename*=UTF-8''請求書 1.html");
  });

  test.each(['knowledge/', '../user.md', 'USER'])('a document is not added as %s', async (path) => {
    const folder = sandbox.drive.addFolder('Mailroom');
    sandbox.drive.addFile({ name: 'user.md', parent: folder.id });
    sandbox.scriptProperties.set({ MAILROOM_FOLDER_URL: folder.url });
    expect((await upload('/add-document', {}, { path, text: 'Facts' })).status).toBe(422);
    expect(sandbox.drive.files()).toHaveLength(2);
  });
});

test.each(['//other.invalid', '/\\other.invalid', 'https://other.invalid'])(
  'a form never leads on to %s',
  async (page) => {
    expect((await visit('/wait', { page })).headers.location).toBe('/');
  },
);

test.each(['/thread/none', '/frame/none', '/attachment/none/0', '/drive/none', '/prompts/9', '/label/%E0%A4%A', '//'])(
  'there is no page %s',
  async (path) => {
    expect(await visit(`${preview.url.slice(0, -1)}${path}`)).toMatchObject({
      status: 404,
      body: expect.stringContaining('no such page'),
    });
  },
);
