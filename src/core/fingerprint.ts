/** A text's letters and digits, which survive any rewrapping of its lines. */
export function essence(text: string): string {
  return text.normalize('NFC').replace(/[^\p{L}\p{N}]+/gu, '');
}

/** 32-bit FNV-1a. It tells texts apart without keeping them, and is not secure. Hashes are stored, so it must not change. */
export function hash(text: string): string {
  let value = 0x811c9dc5;
  for (const character of text) value = Math.imul(value ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return (value >>> 0).toString(36);
}

/** The same for two texts that differ only in spacing and punctuation. */
export function fingerprint(text: string): string {
  return hash(essence(text));
}
