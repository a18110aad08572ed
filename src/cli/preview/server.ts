// The HTTP server and its guards: it listens on this computer alone, and answers only the preview's own pages.

import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MailroomError, messageOf } from '../../core/errors';
import { packagePath } from '../trial/package-paths';
import { plainReply, type Reply, type Request, type Site } from './http';

const LOOPBACK = '127.0.0.1';
const MB = 1024 * 1024;
const MAX_FORM_BYTES = 2 * MB;
/** Holds a saved message with the 25 MB of attachments that Gmail allows. */
const MAX_UPLOAD_BYTES = 40 * MB;

const ASSETS = new Map([
  ['/preview.css', 'text/css'],
  ['/preview.js', 'text/javascript'],
]);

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

/** A body that is too long is still read to its end, or the browser would report a broken connection. */
async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  return size > maxBytes ? undefined : Buffer.concat(chunks);
}

type Form = Pick<Request, 'fields' | 'files'>;

async function parseMultipart(body: Buffer, contentType: string): Promise<Form> {
  const form: Form = { fields: [], files: [] };
  for (const [field, value] of await new Response(body, { headers: { 'content-type': contentType } }).formData()) {
    if (typeof value === 'string') form.fields.push([field, value]);
    // A file field in which nothing was chosen sends a file with no name.
    else if (value.name)
      form.files.push({ name: value.name, type: value.type, bytes: new Uint8Array(await value.arrayBuffer()) });
  }
  return form;
}

/** Gives a refusal in place of a form that cannot be taken. */
async function readForm(request: IncomingMessage): Promise<Form | Reply> {
  const contentType = request.headers['content-type'] ?? '';
  const hasFiles = contentType.startsWith('multipart/form-data');
  const maxBytes = hasFiles ? MAX_UPLOAD_BYTES : MAX_FORM_BYTES;
  const body = await readBody(request, maxBytes);
  if (!body) {
    const cure = 'Send less, or give large mail as a file to "mailroom preview".';
    return plainReply(413, `That is over ${maxBytes / MB} MB, so nothing was added. ${cure}`);
  }
  if (!hasFiles) return { fields: [...new URLSearchParams(body.toString())], files: [] };
  return parseMultipart(body, contentType).catch(() => plainReply(400, 'The upload arrived damaged; try again.'));
}

async function answer(site: Site, request: IncomingMessage): Promise<Reply> {
  if (!isOwn(request))
    return plainReply(403, 'The preview answers only its own pages, at the address that it printed.');
  const { method, url: path = '/' } = request;
  if (method !== 'GET' && method !== 'POST') return plainReply(405, 'The preview takes only GET and POST.');
  const type = ASSETS.get(path);
  if (type) return { status: 200, headers: { 'content-type': type }, body: readFileSync(packagePath(`dist${path}`)) };
  const form = await readForm(request);
  if ('status' in form) return form;
  return site.answer({ method, path, ...form, sidebar: request.headers['x-sidebar']?.toString() });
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
