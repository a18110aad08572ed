import { ApiError, NotModelled } from '../errors';
import type { HttpRequest } from '../http';
import { bodyOf, parseMime } from '../mime/parse';

const LARGEST_JSON = 8_000_000;
const LARGEST_UPLOAD = 35 * 1024 * 1024;
const UPLOAD =
  /^(https:\/\/(?:gmail|www)\.googleapis\.com)\/upload(\/gmail\/v1\/users\/me\/(messages\/send|drafts)[^?]*)/;

const tooLarge = (): ApiError => new ApiError(413, 'uploadTooLarge', 'Request payload size exceeds the limit.');

/** Gmail takes mail as JSON up to a size, or at its upload endpoint. Gives either as the JSON request that means the same. */
export function asJsonRequest(request: HttpRequest): HttpRequest {
  const [, origin, path, resource] = UPLOAD.exec(request.url) ?? [];
  if (!path) {
    if (request.url.includes('/gmail/v1/') && request.body.length > LARGEST_JSON) throw tooLarge();
    return request;
  }
  const { searchParams } = new URL(request.url);
  const { metadata, media } = readUpload(request, searchParams.get('uploadType'));
  if (media.length > LARGEST_UPLOAD) throw tooLarge();
  searchParams.delete('uploadType');
  const raw = media.toString('base64url');
  const json = resource === 'drafts' ? { ...metadata, message: { ...metadata.message, raw } } : { ...metadata, raw };
  return {
    ...request,
    url: `${origin}${path}?${searchParams}`,
    headers: { ...request.headers, 'content-type': 'application/json' },
    body: JSON.stringify(json),
  };
}

function readUpload(
  { headers, body }: HttpRequest,
  uploadType: string | null,
): { metadata: { message?: object }; media: Buffer } {
  const contentType = headers['content-type'] ?? '';
  const unsupported = new ApiError(400, 'badContent', 'Media type is not supported. Valid media types: [message/*]');
  if (uploadType === 'media') {
    if (!contentType.startsWith('message/')) throw unsupported;
    return { metadata: {}, media: Buffer.from(body) };
  }
  if (uploadType !== 'multipart') throw new NotModelled(`a Gmail upload of type ${uploadType}`);
  const upload = parseMime(Buffer.from(`Content-Type: ${contentType}\r\n\r\n${body}`));
  const [metadata, media] = upload.parts;
  if (upload.mimeType !== 'multipart/related' || metadata?.mimeType !== 'application/json') throw unsupported;
  if (!media?.mimeType.startsWith('message/')) throw unsupported;
  return { metadata: JSON.parse(bodyOf(metadata).toString()), media: bodyOf(media) };
}
