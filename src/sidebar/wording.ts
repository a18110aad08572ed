export const NO_MODEL = 'You chose no model, so plain rules did this.';

export const spellNumber = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string =>
  `${spellNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

export const spellInterval = (minutes: number): string =>
  ({ 1: 'every minute', 60: 'every hour' })[minutes] ??
  (minutes > 60 ? `every ${minutes / 60} hours` : `every ${minutes} minutes`);
