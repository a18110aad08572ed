// Apps Script has no `atob`, and js-base64's stand-in for it took a tenth of the time spent on reading mail.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const NO_DIGIT = -1;

/** By character code. Gmail's alphabet ends in `-_`, and MIME's in `+/`. */
const VALUES = new Int8Array(128).fill(NO_DIGIT);
for (const alphabet of [`${DIGITS}-_`, `${DIGITS}+/`]) {
  for (let value = 0; value < alphabet.length; value++) VALUES[alphabet.charCodeAt(value)] = value;
}

/** Reads either alphabet. Padding, line breaks and a last digit that holds less than a byte are passed over. */
export function decodeBase64(text: string): Uint8Array {
  const bytes = new Uint8Array(Math.floor((text.length * 3) / 4));
  let size = 0;
  let bits = 0;
  let bitCount = 0;
  for (let at = 0; at < text.length; at++) {
    const value = VALUES[text.charCodeAt(at)] ?? NO_DIGIT;
    if (value === NO_DIGIT) continue;
    bits = (bits << 6) | value;
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    bytes[size++] = bits >> bitCount;
  }
  return size === bytes.length ? bytes : bytes.slice(0, size);
}
