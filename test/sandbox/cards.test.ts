import { tinyScript } from './tiny-script';

const code = `
  const C = CardService;
  const text = (html) => C.newTextParagraph().setText(html);
  const action = (name) => C.newAction().setFunctionName(name);
  const button = (name) => C.newTextButton().setText(name).setOnClickAction(action(name).setParameters({ a: '1' }));
  const card = (...widgets) => C.newCardBuilder()
    .addSection(widgets.reduce((section, widget) => section.addWidget(widget), C.newCardSection())).build();
  const input = (name) => C.newTextInput().setFieldName(name).setTitle(name);
  function home() {
    return [card(input('kept').setValue('shown'), input('typed'), input('empty'), button('echo'), button('forgetful'))];
  }
  function echo(event) {
    return C.newActionResponseBuilder()
      .setNavigation(C.newNavigation().pushCard(card(text(JSON.stringify(event)))))
      .setNotification(C.newNotification().setText('Done')).build();
  }
  function forgetful() { return C.newActionResponseBuilder(); }
`;

const manifest = {
  addOns: {
    common: { homepageTrigger: { runFunction: 'home' }, openLinkUrlPrefixes: ['https://mail.google.com/'] },
    gmail: { contextualTriggers: [{ onTriggerFunction: 'home' }] },
  },
};

const eventOn = (card) => JSON.parse(card.sections[0].widgets[0].text);

test('a press sends the form and its parameters, and navigates', () => {
  const { addOn } = tinyScript({ code, manifest }).google;
  const home = addOn.openHome().card;
  const { card, notification } = addOn.press('echo', { typed: 'new' });
  expect(eventOn(card).commonEventObject).toEqual({
    hostApp: 'GMAIL',
    platform: 'WEB',
    parameters: { a: '1' },
    formInputs: { kept: { stringInputs: { value: ['shown'] } }, typed: { stringInputs: { value: ['new'] } } },
  });
  expect(notification).toBe('Done');
  expect(addOn.back().card).toEqual(home);
});

test('a message event has decimal ids, which the API refuses, and the time zone if the manifest asks', () => {
  const { account, get } = tinyScript({
    code,
    manifest: { addOns: { ...manifest.addOns, common: { useLocaleFromApp: true } } },
    extraScopes: ['script.locale'],
    timeZone: 'Asia/Kolkata',
  });
  const { id } = account.deliver();
  account.addOn.openMessage(id);
  const { gmail, commonEventObject } = eventOn(account.addOn.press('echo').card);
  expect(gmail.threadId).toMatch(/^thread-f:\d+$/);
  expect(gmail.messageId).toBe(`msg-f:${BigInt(`0x${id}`)}`);
  expect(get(`/messages/${gmail.messageId}`).error.message).toBe('Invalid id value');
  expect(commonEventObject.timeZone).toEqual({ id: 'Asia/Kolkata', offset: 19_800_000 });
});

test('a response that was never built is an error, and the card stays', () => {
  const { addOn } = tinyScript({ code, manifest }).google;
  const home = addOn.openHome().card;
  const { card, execution } = addOn.press('forgetful');
  expect([card, execution?.error?.message]).toEqual([home, expect.stringContaining('cannot use')]);
});

test.each([
  ["card(...Array(101).fill(text('a')))", 'more than 100 widgets'],
  ['card()', 'no widgets'],
  ["card(C.newTextButton().setText('a'))", 'onClick is required'],
  ["card(button('missing'))", 'no function missing'],
  ["card(input('a'), input('a'))", 'two fields'],
  ["action('home').setParameters({ count: 1 })", '(number)'],
  ["C.newOpenLink().setUrl('https://example.org/')", 'openLinkUrlPrefixes'],
  ["text('<b>From</b> <ben@example.org>')", 'the tag <ben@example.org>'],
])('%s is refused', (source, message) => {
  expect(() => tinyScript({ code, manifest }).evaluate(source)).toThrow(message);
});
