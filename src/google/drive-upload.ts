import { failure, type Result } from '../core/errors';
import type { HttpRequest, HttpResponse } from '../core/ports/platform';
import { binaryUpload, type GoogleApi, garbled, withQuery } from './api';

export const UPLOADS = 'https://www.googleapis.com/upload/drive/v3/files';
/** Without this, Drive answers as if a file in a shared drive did not exist. The owner may move any file there. */
export const ALL_DRIVES = { supportsAllDrives: true };
/** Drive takes 5 MB in one request, metadata included. */
const LARGEST_AT_ONCE = 4_900_000;

export interface Upload {
  metadata: object;
  type: string;
  bytes: Uint8Array;
}

const isLarge = ({ bytes }: Upload): boolean => bytes.length > LARGEST_AT_ONCE;

function firstRequest(upload: Upload): HttpRequest {
  const { metadata, type, bytes } = upload;
  const url = withQuery(UPLOADS, {
    uploadType: isLarge(upload) ? 'resumable' : 'multipart',
    fields: 'id',
    ...ALL_DRIVES,
  });
  if (!isLarge(upload)) return { method: 'post', url, ...binaryUpload(metadata, type, bytes) };
  const headers = { 'X-Upload-Content-Type': type };
  return { method: 'post', url, headers, contentType: 'application/json', body: JSON.stringify(metadata) };
}

/** Creates the files, each sent once. An answer's body has the file's `id`. */
export function uploadFiles(
  api: Pick<GoogleApi, 'sendOnce'>,
  uploads: Upload[],
  timeout?: number,
): Result<HttpResponse>[] {
  const answers = api.sendOnce(uploads.map((upload) => ({ ...firstRequest(upload), timeout })));
  return answers.map((answer, at) => {
    const upload = uploads[at] as Upload;
    if (!answer.ok || !isLarge(upload)) return answer;
    const { location: url } = answer.value.headers;
    // The owner's token goes with the bytes, so they go nowhere but to Drive.
    if (!url?.startsWith(UPLOADS)) return failure(garbled());
    const content = { contentType: upload.type, bytes: upload.bytes };
    return api.sendOnce([{ method: 'put', url, ...content, timeout }])[0] as Result<HttpResponse>;
  });
}
