import { request } from 'node:http';
import { serve } from '../../../src/cli/preview/server';
import { createSite } from '../../../src/cli/preview/site';
import { createSandbox } from '../../../src/testing/sandbox';
import { eml } from '../mail-files/saved-mail';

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
