/** A reply's letters and digits, which survive any rewrapping of its lines. */
export function essence(text: string): string {
  return text.normalize('NFC').replace(/[^\p{L}\p{N}]+/gu, '');
}

/** FNV-1a. It tells texts apart without keeping them; it is no defence against anyone. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of essence(text)) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(36);
}
