/** So many out of so many, with the 95% interval of the true proportion. */
export interface Share {
  count: number;
  of: number;
  low: number;
  high: number;
}

const Z = 1.959964;

/** Wilson's interval, which stays sound for small samples and near 0% or 100%. */
export function share(count: number, of: number): Share {
  if (of === 0) return { count, of, low: 0, high: 1 };
  const centre = count + Z ** 2 / 2;
  const margin = Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4);
  const bound = (value: number): number => Math.round((value / (of + Z ** 2)) * 10_000) / 10_000 || 0;
  return { count, of, low: bound(centre - margin), high: bound(centre + margin) };
}

export function shareOf<T>(items: T[], counts: (item: T) => boolean): Share {
  return share(items.filter(counts).length, items.length);
}
