import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MailroomError, messageOf } from '../../core/errors';
import { plainReply, type Reply, type Site } from './site';

const LOOPBACK = '127.0.0.1';
const MAX_FORM_BYTES = 2 * 1024 * 1024;

const EVERY_REPLY = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
};

/** The Host check stops a name that was pointed at this computer; the others stop requests made by other sites. */
function isOwn({ headers, method, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  if (headers.host !== `${LOOPBACK}${port}` && headers.host !== `localhost${port}`) return false;
  if (method !== 'GET' || headers.origin) return headers.origin === `http://${headers.host}`;
  return !headers['sec-fetch-site']?.includes('-site') || headers['sec-fetch-dest'] === 'document';
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_FORM_BYTES) chunks.push(chunk);
  }
  return size > MAX_FORM_BYTES ? undefined : new URLSearchParams(Buffer.concat(chunks).toString());
}

async function answer(site: Site, request: IncomingMessage): Promise<Reply> {
  if (!isOwn(request))
    return plainReply(403, 'The preview answers only its own pages, at the address that it printed.');
  const url = new URL(request.url ?? '/', `http://${LOOPBACK}`);
  if (request.method === 'GET') return site.get(url);
  if (request.method !== 'POST') return plainReply(405, 'The preview takes only GET and POST.');
  const form = await readForm(request);
  return form ? site.post(url.pathname, form) : plainReply(413, 'That form is over 2 MB; give large mail as a file.');
}

/** Port 0 takes any free one. */
export function serve(site: Site, port: number): Promise<{ url: string; server: Server }> {
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await answer(site, request).catch((error) => plainReply(500, messageOf(error)));
    response.writeHead(status, { ...EVERY_REPLY, ...headers }).end(body);
  });
  return new Promise((resolve, reject) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${error.code})`;
      reject(new MailroomError('unavailable', `Port ${port} ${cause}; choose another with --port.`));
    });
    server.listen(port, LOOPBACK, () =>
      resolve({ url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, server }),
    );
  });
}
