// Each limit is above real mail. A file that is over one is `unread`, and its mail is handled without it.

/** The most that Gmail lets its own users attach. */
export const MAX_FILE_BYTES = 25 * 1024 * 1024;
/** An upload passes through Apps Script as an array of numbers, which takes several times its size in memory. */
export const MAX_CONVERTED_BYTES = 15 * 1024 * 1024;
export const MAX_UNPACKED_BYTES = 50_000_000;
/** Drive is reported to stop here without saying so. */
export const MAX_PAGES = 80;
export const MAX_FILES_PER_MESSAGE = 20;
/** A longer text is read this far, and `clipped` says so. */
export const MAX_ATTACHMENT_CHARS = 100_000;

export const LOCKED = 'It is locked with a password.';
export const DAMAGED = 'It is damaged.';
export const UNKNOWN_ENCODING = 'It is not text in a known encoding.';
export const NO_TEXT = 'No text was found in it.';

export const overSize = (limit: number): string => `It is over ${limit / 1024 / 1024} MB.`;

const BYTES_AT_ONCE = 8_000_000;

/** Groups of files that are small enough to hold in memory together. A large file is a group of its own. */
export function chunkedBySize<File>(files: File[], mostFiles: number, sizeOf: (file: File) => number): File[][] {
  const groups: File[][] = [];
  let bytes = 0;
  for (const file of files) {
    const group = groups[groups.length - 1];
    const fits = group && group.length < mostFiles && bytes + sizeOf(file) <= BYTES_AT_ONCE;
    if (fits) group.push(file);
    else groups.push([file]);
    bytes = (fits ? bytes : 0) + sizeOf(file);
  }
  return groups;
}
