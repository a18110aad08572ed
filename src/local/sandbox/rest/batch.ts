import { STATUS_CODES } from 'node:http';
import { COST_MS } from '../cost-model';
import { ApiError, invalidArgument } from '../errors';
import type { HttpRequest, HttpResponse } from '../http';
import { headerOf, parseHeaders } from '../mime/headers';
import { splitHead, splitMultipart } from '../mime/parse';
import type { Running } from '../running';
import { errorResponse } from './error-response';
import { preempt, spoil } from './faults';
import { callGoogle } from './google';

interface Part {
  contentId: string;
  request: HttpRequest;
}

const MAX_PARTS = 100;

export const isBatch = ({ method, url }: HttpRequest): boolean =>
  method === 'POST' && /^https:\/\/(gmail|www)\.googleapis\.com\/batch\/(gmail\/v1|drive\/v3)$/.test(url);

export function callBatch(running: Running, request: HttpRequest): HttpResponse {
  const parts = readParts(request);
  if (!parts?.length) return errorResponse(invalidArgument('Failed to parse batch request.'));
  if (parts.length > MAX_PARTS) return errorResponse(invalidArgument('Too many requests in batch.'));
  const boundary = `batch_${running.now().toString(36)}_${running.operations.length}`;
  const answers = parts.map((part) => {
    const response = callPart(running, part.request);
    const { method, url } = part.request;
    running.requests.push({ method, url, status: response.status, inBatch: true });
    return `--${boundary}\r\n${formatPart(part.contentId, response)}\r\n`;
  });
  return {
    status: 200,
    headers: { 'Content-Type': `multipart/mixed; boundary=${boundary}` },
    body: `\r\n${answers.join('')}--${boundary}--\r\n`,
    ms: COST_MS.restCall + parts.length * COST_MS.batchPart,
  };
}

function callPart(running: Running, request: HttpRequest): HttpResponse {
  const fault = running.begin('batch-part', `${request.method} ${request.url}`, request.method !== 'GET', request.body);
  const outcome = preempt(fault, request) ?? spoil(fault, request, callGoogle(running, request));
  if (fault?.kind === 'kill-after') running.kill();
  return 'failure' in outcome ? errorResponse(new ApiError(503, 'backendError', 'Backend Error')) : outcome;
}

function readParts(outer: HttpRequest): Part[] | undefined {
  const boundary = /^multipart\/mixed;.*boundary="?([^";]+)/i.exec(outer.headers['content-type'] ?? '')?.[1];
  if (!outer.body.includes(`--${boundary}--`)) return undefined;
  const parts = splitMultipart(Buffer.from(outer.body), boundary).map((bytes) => readPart(outer, bytes));
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function readPart(outer: HttpRequest, bytes: Buffer): Part | undefined {
  const { head, body } = splitHead(bytes);
  const envelope = { headers: parseHeaders(head, String) };
  const [, method, path, rest = ''] = /^([A-Z]+) (\/\S+)(?: HTTP\/1\.1)?(?:\r?\n(.*))?$/s.exec(body.toString()) ?? [];
  const { origin, pathname } = new URL(outer.url);
  const staysInApi = path?.startsWith(pathname.replace('/batch', ''));
  if (!method || !staysInApi || !headerOf(envelope, 'content-type').startsWith('application/http')) return undefined;
  const inner = splitHead(Buffer.from(rest));
  const ownHeaders = parseHeaders(inner.head, String).map(({ name, value }) => [name.toLowerCase(), value]);
  const headers = { authorization: outer.headers.authorization, ...Object.fromEntries(ownHeaders) };
  return {
    contentId: headerOf(envelope, 'content-id'),
    request: { ...outer, method, url: origin + path, headers, body: inner.body.toString() },
  };
}

function formatPart(contentId: string, { status, headers = {}, body }: HttpResponse): string {
  return [
    'Content-Type: application/http',
    ...(contentId ? [`Content-ID: ${contentId.replace(/^<?/, '$&response-')}`] : []),
    '',
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    '',
    body.toString(),
  ].join('\r\n');
}
