// Each limit is far above real mail. Past one, the message is read that far and `clipped` says so.

/** Bytes of text and HTML decoded for one message. Attachments are never read, so they do not count. */
export const MAX_BODY_BYTES = 2_000_000;
export const MAX_MIME_DEPTH = 30;
export const MAX_MIME_PARTS = 1_000;
export const MAX_HTML_DEPTH = 5_000;
export const MAX_HEADER_CHARS = 64_000;

export const CLIPPED = {
  size: `Only the first ${MAX_BODY_BYTES / 1e6} MB of its text can be read.`,
  mimeDepth: `Parts nested more than ${MAX_MIME_DEPTH} deep were not read.`,
  mimeParts: `Only its first ${MAX_MIME_PARTS} parts were read.`,
  htmlDepth: `Its HTML was read up to where it nests more than ${MAX_HTML_DEPTH} deep.`,
  header: `A header was cut at ${MAX_HEADER_CHARS} characters.`,
};
