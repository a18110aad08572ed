import type { HttpRequest } from '../core/ports/platform';

/** The body of an upload to Drive or Gmail: JSON about the content, then the content. */
export function multipartUpload(
  metadata: object,
  contentType: string,
  content: string,
): Pick<HttpRequest, 'contentType' | 'body'> {
  let boundary = 'mailroom-part';
  while (content.includes(boundary)) boundary += '-x';
  const part = (type: string, text: string): string => `--${boundary}\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`;
  return {
    contentType: `multipart/related; boundary=${boundary}`,
    body: `${part('application/json; charset=UTF-8', JSON.stringify(metadata))}${part(contentType, content)}--${boundary}--`,
  };
}
