const KEEP_WHOLE_BYTES = 32 * 1024;
const KEPT_BYTES = 1024;

function isEncodedFile(headers: string): boolean {
  if (!/^content-transfer-encoding:\s*base64/im.test(headers)) return false;
  if (/^content-type:\s*(multipart|message)\//im.test(headers)) return false;
  // The text of the message may be inside these files.
  if (/ms-tnef|winmail\.dat|smime\.p7m|smime-type="?signed-data/i.test(headers)) return false;
  return /^content-disposition:\s*attachment/im.test(headers) || /^content-type:\s*(?!text\/)\w/im.test(headers);
}

function shorten(part: Buffer): Buffer[] {
  const head = part.toString('latin1', 0, 16 * KEPT_BYTES);
  const bodyStart = head.search(/\n\r?\n/);
  if (bodyStart < 0 || !isEncodedFile(head.slice(0, bodyStart))) return [part];
  const cut = part.indexOf('\n', bodyStart + KEPT_BYTES);
  return cut < 0 ? [part] : [part.subarray(0, cut + 1)];
}

/** No agent reads an attachment, so in a large message each keeps only its name and first lines. */
export function shortenAttachments(raw: Buffer): Buffer {
  if (raw.length <= KEEP_WHOLE_BYTES) return raw;
  const pieces: Buffer[] = [];
  for (let start = 0; start < raw.length; ) {
    // Base64 has no hyphen, so such a line always ends an encoded file.
    const end = raw.indexOf('\n--', start) + 1 || raw.length;
    pieces.push(...shorten(raw.subarray(start, end)));
    start = end;
  }
  return Buffer.concat(pieces);
}
