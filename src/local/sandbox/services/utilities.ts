import { createHash } from 'node:crypto';
import iconv from 'iconv-lite';
import { MINUTE } from '../clock';
import { ServiceException } from '../errors';
import type { Running } from '../running';
import { enumeration } from './enumeration';

type Data = string | number[];

const LONGEST_SLEEP_MS = 5 * MINUTE;

/** Apps Script's bytes are Java's, and so signed. */
export const signedBytes = (bytes: Buffer): number[] => Array.from(new Int8Array(bytes));

/** Without a charset, Utilities turns every character beyond ASCII into a question mark. */
export function bytesOf(data: Data, charset = 'US_ASCII'): Buffer {
  if (typeof data === 'string') return Buffer.from(charset === 'UTF_8' ? data : data.replace(/\P{ASCII}/gu, '?'));
  if (!Array.isArray(data)) throw new ServiceException("The parameters don't match the method signature.");
  return Buffer.from(data);
}

export function decodeAs(bytes: Buffer, charset = 'UTF-8'): string {
  if (!iconv.encodingExists(charset)) throw new ServiceException(`Invalid argument: ${charset}`);
  return iconv.decode(bytes, charset, { stripBOM: false });
}

export function blob(running: Running, content: Buffer): object {
  return running.expose('Blob', {
    getBytes: () => signedBytes(content),
    getDataAsString: (charset?: string) => decodeAs(content, charset),
  });
}

export function utilities(running: Running): object {
  let uuids = 0;
  return running.expose('Utilities', {
    Charset: enumeration(running, 'Charset', 'US_ASCII UTF_8'),
    DigestAlgorithm: enumeration(running, 'DigestAlgorithm', 'MD5 SHA_1 SHA_256 SHA_512'),
    sleep(ms: number): void {
      if (!(ms >= 0 && ms <= LONGEST_SLEEP_MS)) throw new ServiceException(`Invalid argument: sleep(${ms})`);
      running.spend(ms);
    },
    newBlob: (data: Data) => blob(running, bytesOf(data, 'UTF_8')),
    base64Encode: (data: Data, charset?: string) => bytesOf(data, charset).toString('base64'),
    base64EncodeWebSafe: (data: Data, charset?: string) =>
      bytesOf(data, charset).toString('base64').replaceAll('+', '-').replaceAll('/', '_'),
    base64Decode: (text: string) => decodeBase64(text, /^[A-Za-z0-9+/]*={0,2}$/),
    base64DecodeWebSafe: (text: string) => decodeBase64(text, /^[\w-]*={0,2}$/),
    computeDigest: (algorithm: string, data: Data, charset?: string) =>
      signedBytes(createHash(algorithm.replace('_', '')).update(bytesOf(data, charset)).digest()),
    /** Unique, yet the same whenever a scenario is played again. */
    getUuid: () =>
      createHash('md5')
        .update(`${running.user.token}/${running.startedAt}/${uuids++}`)
        .digest('hex')
        .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-'),
  });
}

function decodeBase64(text: string, alphabet: RegExp): number[] {
  if (!alphabet.test(text)) throw new ServiceException('Could not decode string.');
  return signedBytes(Buffer.from(text, 'base64'));
}
