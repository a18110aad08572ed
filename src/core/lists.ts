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

export function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}

export function without<T>(items: T[], unwanted: T[]): T[] {
  return items.filter((item) => !unwanted.includes(item));
}

export function last<T>(items: T[]): T | undefined {
  return items[items.length - 1];
}

/** Pairs items with the answers of a port, which come in the same order. */
export function zip<A, B>(items: A[], answers: B[]): [A, B][] {
  return items.map((item, index) => [item, answers[index] as B]);
}

export function lazy<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** A deep copy of plain data. Apps Script has no `structuredClone`. Instances of classes, such as errors, are shared. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== 'object' || value === null) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOf(each)])) as T;
}
