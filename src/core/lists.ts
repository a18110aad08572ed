export { last, lazy, sumOf, unique } from '../mail/lists';

export function chunked<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function without<T>(items: T[], unwanted: T[]): T[] {
  return items.filter((item) => !unwanted.includes(item));
}

/** Pairs items with the answers of a port, which come in the same order. */
export function zip<A, B>(items: A[], answers: B[]): [A, B][] {
  return items.map((item, index) => [item, answers[index] as B]);
}

/** The first items whose sizes add up to no more than `room`. */
export function firstThatFit<T>(items: T[], room: number, sizeOf: (item: T) => number): T[] {
  let used = 0;
  return items.filter((item) => {
    used += sizeOf(item);
    return used <= room;
  });
}

/** The entries whose key has this prefix, by the rest of the key. */
export function withPrefix<T>(table: Map<string, T>, prefix: string): Map<string, T> {
  const found = [...table].filter(([key]) => key.startsWith(prefix));
  return new Map(found.map(([key, value]) => [key.slice(prefix.length), value]));
}

/** A deep copy of plain data. Apps Script has no `structuredClone`. Instances of classes, such as errors, are shared. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== 'object' || value === null) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOf(each)])) as T;
}
