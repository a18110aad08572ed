// Between bytes and characters, the same in Apps Script and in Node.

/** Apps Script has none, so the build injects one. */
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

const CHUNK = 8192;
/** Where Windows-1252 differs from Latin-1. Node 20's own decoder overlooks this. */
const FROM_0X80 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** One character for each number. For bytes, that lets a pattern search a binary file. */
export function charactersOf(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < units.length; at += CHUNK) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + CHUNK));
  }
  return text;
}

/** The reverse of `charactersOf`. */
export const bytesFrom = (characters: string): Uint8Array => Uint8Array.from(characters, (each) => each.charCodeAt(0));

/** Each broken sequence becomes a replacement character. */
export const fromUtf8 = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function decodeWindows1252(bytes: Uint8Array): string {
  return charactersOf(Uint16Array.from(bytes, (byte) => FROM_0X80.charCodeAt(byte - 0x80) || byte));
}
