import { ServiceException } from './errors';
import type { Clock } from './limits';
import type { PropertyStore } from './types';

const MAX_KEY_LENGTH = 250;
const MAX_VALUE_BYTES = 100 * 1024;
const MAX_ITEMS = 1000;
const ITEMS_EVICTED = 100;
const MAX_SECONDS = 21_600;

export class Cache {
  private readonly items = new Map<string, { value: string; expiresAt: number }>();

  constructor(private readonly clock: Clock) {}

  get(key: string): string | undefined {
    const item = this.items.get(checked(key));
    return item && item.expiresAt > this.clock.now ? item.value : undefined;
  }

  put(key: string, value: string, seconds = 600): void {
    const bytes = Buffer.from(String(value));
    if (bytes.length > MAX_VALUE_BYTES) throw new ServiceException('Argument too large: value');
    this.remove(key);
    this.items.set(key, { value: bytes.toString(), expiresAt: this.clock.now + Math.min(seconds, MAX_SECONDS) * 1000 });
    if (this.items.size <= MAX_ITEMS) return;
    for (const oldest of [...this.items.keys()].slice(0, ITEMS_EVICTED)) this.items.delete(oldest);
  }

  remove(key: string): void {
    this.items.delete(checked(key));
  }

  clear(): void {
    this.items.clear();
  }
}

function checked(key: string): string {
  if (key.length > MAX_KEY_LENGTH) throw new ServiceException('Argument too large: key');
  return key;
}

const MAX_PROPERTY_BYTES = 9 * 1024;
const MAX_STORE_BYTES = 500 * 1024;

export class Properties implements PropertyStore {
  /** Sizes are kept so that a write does not measure the whole store again. */
  private entries = new Map<string, { value: string; bytes: number }>();

  get(name: string): string | undefined {
    return this.entries.get(name)?.value;
  }

  all(): Record<string, string> {
    return Object.fromEntries([...this.entries].map(([name, { value }]) => [name, value]));
  }

  set(values: Record<string, unknown>): void {
    this.write(new Map(this.entries), values);
  }

  replace(values: Record<string, unknown>): void {
    this.write(new Map(), values);
  }

  delete(name: string): void {
    this.entries.delete(name);
  }

  bytes(entries = this.entries): number {
    return [...entries.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  private write(entries: Properties['entries'], values: Record<string, unknown>): void {
    for (const [name, given] of Object.entries(values)) {
      if (given === null || given === undefined) throw new ServiceException('Invalid argument: value');
      // Going through UTF-8 breaks half a surrogate pair, as real storage would.
      const bytes = Buffer.from(String(given));
      if (bytes.length > MAX_PROPERTY_BYTES) throw new ServiceException('Argument too large: value');
      entries.set(name, { value: bytes.toString(), bytes: Buffer.byteLength(name) + bytes.length });
    }
    if (this.bytes(entries) > MAX_STORE_BYTES) {
      throw new ServiceException(
        'You have exceeded the property storage quota. Please remove some properties and try again.',
      );
    }
    this.entries = entries;
  }
}
