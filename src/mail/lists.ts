// What `mail` needs of `core/lists`. They are here because `mail` imports from no other folder.

export function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}

export function last<T>(items: T[]): T | undefined {
  return items[items.length - 1];
}

export function sumOf<T>(items: T[], amountOf: (item: T, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + amountOf(item, index), 0);
}

/** The weight of the signs that are there. */
export function weigh(...signs: [isThere: boolean, weight: number][]): number {
  return sumOf(signs, ([isThere, weight]) => (isThere ? weight : 0));
}

export function lazy<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
