import { readMessage } from '../../src/mail/read';

export const owner = {
  name: 'Mia Berg',
  email: 'mia@example.com',
  identities: [
    { name: '', email: 'mia@example.com', signatureHtml: '', isDefault: true },
    { name: 'Sales', email: 'sales@example.com', signatureHtml: '<b>Sales</b><br>Berg &amp; Co', isDefault: false },
  ],
};

const headerList = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

export const leaf = (mimeType, text, headers = {}, filename = '') => ({
  mimeType,
  filename,
  headers: headerList(headers),
  body: { size: Buffer.byteLength(text), data: Buffer.from(text).toString('base64url') },
});

export const plain = (text, headers = {}) => leaf('text/plain', text, headers);
export const html = (text) => leaf('text/html', text);
export const multipart = (subtype, ...parts) => ({ mimeType: `multipart/${subtype}`, parts });

export function gmailMessage(payload, headers = {}) {
  const all = { From: 'Ben Ott <ben@example.org>', To: 'mia@example.com', Subject: 'Offer', ...headers };
  return {
    id: 'm1',
    threadId: 't1',
    internalDate: '1796634000000',
    payload: { ...payload, headers: [...headerList(all), ...(payload.headers ?? [])] },
  };
}

export const read = (payload, headers = {}, labels = ['INBOX']) => readMessage(gmailMessage(payload, headers), labels);
export const mail = (headers = {}, labels = ['INBOX']) => read(plain('Can you send the offer?'), headers, labels);
