import fc from 'fast-check';
import { decodeBase64 } from '../../src/mail/base64';

test('any bytes come back from either alphabet, padded or not, and wrapped or not', () => {
  const roundTrip = fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => {
    const padded = Buffer.from(bytes).toString('base64');
    const forms = [padded, Buffer.from(bytes).toString('base64url'), padded.replace(/.{7}/g, '$&\r\n')];
    for (const form of forms) expect([...decodeBase64(form)]).toEqual([...bytes]);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 50 });
});

test('text that was cut short gives the whole bytes before the cut', () => {
  expect(Buffer.from(decodeBase64('SGVsb')).toString()).toBe('Hel');
});
