import type { HttpRequest, HttpResponse } from '../../core/ports/platform';

export const GMAIL_HOST = 'https://gmail.googleapis.com';
const BOUNDARY = 'mailroom_batch';

export type BatchPart = Pick<HttpResponse, 'status' | 'headers' | 'body'>;

export function batchRequest(requests: HttpRequest[]): HttpRequest {
  const parts = requests.map(({ method, url, contentType, body }, index) =>
    [
      `--${BOUNDARY}`,
      'Content-Type: application/http',
      `Content-ID: <part-${index}>`,
      '',
      `${method.toUpperCase()} ${url.slice(GMAIL_HOST.length)}`,
      ...(body === undefined ? [''] : [`Content-Type: ${contentType}`, '', body]),
      '',
    ].join('\r\n'),
  );
  return {
    method: 'post',
    url: `${GMAIL_HOST}/batch/gmail/v1`,
    contentType: `multipart/mixed; boundary=${BOUNDARY}`,
    body: `${parts.join('')}--${BOUNDARY}--\r\n`,
  };
}

function splitAtBlankLine(text: string): [head: string, rest: string] {
  const blank = /\r?\n\r?\n/.exec(text);
  return blank ? [text.slice(0, blank.index), text.slice(blank.index + blank[0].length)] : [text, ''];
}

function headersIn(head: string): Record<string, string> {
  const lines = [...head.matchAll(/^([\w-]+):[ \t]*(.*)$/gm)];
  return Object.fromEntries(lines.map(([, name = '', value = '']) => [name.toLowerCase(), value]));
}

/** The answers by the position of their request. One that is missing or mangled has no entry. */
export function batchAnswers(response: HttpResponse): Map<number, BatchPart> {
  const answers = new Map<number, BatchPart>();
  const boundary = /boundary="?([^";\s]+)/i.exec(response.headers['content-type'] ?? '')?.[1];
  if (!boundary) return answers;

  const parts = `\n${response.body}`.split(`\n--${boundary}`).slice(1, -1);
  parts.forEach((part, position) => {
    const [envelope, message] = splitAtBlankLine(part);
    const [head, body] = splitAtBlankLine(message);
    const status = /^HTTP\/[\d.]+ (\d{3})/.exec(head)?.[1];
    const index = /part-(\d+)/.exec(envelope)?.[1] ?? position;
    if (status) answers.set(Number(index), { status: Number(status), headers: headersIn(head), body });
  });
  return answers;
}
