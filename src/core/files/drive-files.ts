// Reads the PDFs, Office files, pictures and calendars in the owner's folders, as it does attachments. Hidden
// sheets are left out, since a draft could quote what the owner no longer sees.

import { failure, hasCode, MailroomError, type Result, success } from '../errors';
import { zip } from '../lists';
import type { Converter } from '../ports/platform';
import { describeCalendar } from './calendar';
import { type Conversion, converted, type FileContent, readFile } from './content';
import { type DecodeAs, decodeText } from './text';

export interface DownloadedFile {
  /** The same for this version of the file in every execution. */
  key: string;
  name: string;
  bytes: Uint8Array;
}

/** Fails with `rejected` for a file that will never be readable as it is, and `unexpected` for one to do without for now. */
export type DocumentReader = (files: DownloadedFile[]) => Result<string>[];

/** Above the limit on a document, so that its warning is given. */
export const MAX_DOCUMENT_READ = 600_000;

export function documentReader(converter: Converter, timeZone: () => string, decodeAs: DecodeAs): DocumentReader {
  const decode = (bytes: Uint8Array): string | undefined => decodeText(bytes, decodeAs);

  function textOf(content: FileContent): Result<string> {
    if ('unread' in content) return failure(new MailroomError('rejected', content.unread));
    return success('text' in content ? content.text : describeCalendar(content.calendar, { timeZone: timeZone() }));
  }

  function afterConversion(conversion: Conversion, text: Result<string>): Result<string> {
    if (text.ok || text.error.code === 'rejected') {
      return textOf(converted(conversion, text.ok ? text.value : undefined, MAX_DOCUMENT_READ));
    }
    // An owner who lets Mailroom read Drive but not write to it still has their other documents read.
    return hasCode(text.error, 'permission') ? failure(new MailroomError('unexpected', text.error.message)) : text;
  }

  return (files) => {
    const contents = files.map(({ bytes, name }) =>
      readFile(bytes, name, MAX_DOCUMENT_READ, { decode, onlyVisible: true }),
    );
    const texts = converter.toText(
      zip(files, contents).flatMap(([{ key }, content]) =>
        'bytes' in content ? [{ ...content, key, onlyVisible: true }] : [],
      ),
    );
    return contents.map((content) =>
      'bytes' in content ? afterConversion(content, texts.shift() as Result<string>) : textOf(content),
    );
  };
}
