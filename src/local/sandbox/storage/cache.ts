import type { Clock } from '../clock';
import { ServiceException } from '../errors';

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
