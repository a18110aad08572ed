import fc from 'fast-check';
import { displayAddress, parseAddresses } from '../../src/mail/addresses';
import {
  addressedAs,
  isMailroomMail,
  isOwnAddress,
  isWrittenByOwner,
  ownAddressesIn,
  threadLink,
} from '../../src/mail/owner';
import { mail, owner } from './gmail-messages';

test.each([
  ['"Ott, Ben" <Ben@X.org>, ana@x.org', ['Ott, Ben <ben@x.org>', 'ana@x.org']],
  ['Ott, Ben <ben@x.org>, Ruiz, Ana <ana@x.org>', ['Ott, Ben <ben@x.org>', 'Ruiz, Ana <ana@x.org>']],
  ['ben@x.org (Ben Ott); ana@x.org;', ['Ben Ott <ben@x.org>', 'ana@x.org']],
  ['Team: ben@x.org, Ana <ana@x.org>;, cy@x.org', ['ben@x.org', 'Ana <ana@x.org>', 'cy@x.org']],
  ['=?UTF-8?B?SsO8cmdlbg==?= <j@x.org>', ['Jürgen <j@x.org>']],
  ['"ana@x.org" <ben@x.org>', ['ana@x.org <ben@x.org>']],
  ['Ben :( <ben@x.org>, Ana <ana@x.org>', ['Ben :( <ben@x.org>', 'Ana <ana@x.org>']],
  ['27" Screens <tv@x.org>', ['27" Screens <tv@x.org>']],
  ['undisclosed-recipients:;', []],
  ['', []],
])('the header %j', (header, expected) => {
  expect(parseAddresses(header).map(displayAddress)).toEqual(expected);
});

test('any quoted name leaves the addresses as they are', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.string(), fc.emailAddress()), { maxLength: 5 }), (people) => {
      const header = people.map(([name, email]) => `${JSON.stringify(name)} <${email}>`).join(', ');
      expect(parseAddresses(header).map(({ email }) => email)).toEqual(people.map(([, email]) => email));
    }),
    { seed: 4 },
  );
});

test.each([
  ['SALES+eu@example.com', true],
  ['m.i.a.berg@googlemail.com', true],
  ['m.ia@example.com', false],
  ['mia@example.com.evil.org', false],
])("whether %s is the owner's", (email, expected) => {
  expect(isOwnAddress(email, { ...owner, email: 'miaberg@gmail.com' })).toBe(expected);
});

test.each([
  [{ To: 'mia+x@example.com', Cc: 'ana@x.org' }, 'to-alone', ['mia@example.com']],
  [
    { To: 'ana@x.org, sales@example.com', 'Delivered-To': 'mia@example.com' },
    'to-with-others',
    ['sales@example.com', 'mia@example.com'],
  ],
  [{ To: 'ana@x.org', Cc: 'mia@example.com' }, 'cc', ['mia@example.com']],
  [{ To: 'list@x.org', 'Delivered-To': 'sales@example.com' }, 'not-named', ['sales@example.com']],
])('how %j reached the owner', (headers, how, addresses) => {
  expect(addressedAs(mail(headers), owner)).toBe(how);
  expect(ownAddressesIn(mail(headers), owner)).toEqual(addresses);
});

test.each([
  [{ To: 'ben@x.org' }, ['SENT'], true],
  [{ To: 'ben@x.org', Cc: 'mia@example.com' }, ['SENT', 'INBOX'], true],
  [{}, ['SENT', 'INBOX'], false],
  [{ 'Reply-To': 'ana@x.org' }, ['SENT'], false],
  [{ From: 'ben@x.org' }, ['SENT'], false],
])('whether the owner wrote %j in %j', (headers, labels, expected) => {
  expect(isWrittenByOwner(mail({ From: 'sales@example.com', ...headers }, labels), owner)).toBe(expected);
});

test.each([
  [{ 'X-Mailroom': 'digest' }, true],
  [{ Subject: 'Mailroom digest, Monday' }, true],
  [{ Subject: 'Mailroom: the key is wrong' }, true],
  [{ Subject: 'Email Summary - 2026-12-07' }, true],
  [{ Subject: 'Email Summary [news] - December 7, 2026' }, true],
  [{ Subject: 'Email Summary - thoughts' }, false],
  [{ Subject: 'Fwd: Mailroom digest, Monday' }, false],
  [{ From: 'ben@x.org', Subject: 'Mailroom digest', 'X-Mailroom': 'digest' }, false],
])("whether %j is Mailroom's own mail", (headers, expected) => {
  expect(isMailroomMail(mail({ From: 'mia@example.com', ...headers }), owner)).toBe(expected);
});

test("a thread link names the owner's account", () => {
  expect(threadLink('m+a@x.org', '18c')).toBe('https://mail.google.com/mail/u/?authuser=m%2Ba%40x.org#all/18c');
});
