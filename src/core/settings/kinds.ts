import type { Setting } from './setting';

/** Gives a setting its name in words, for the settings card. */
export const titled = <T>(title: string, setting: Setting<T>): Setting<T> => ({ ...setting, title });

/** Like `titled`, for a setting that few owners need. */
export const advanced = <T>(title: string, setting: Setting<T>): Setting<T> => ({
  ...setting,
  title,
  isAdvanced: true,
});

export function flag(name: string, fallback: boolean, help: string): Setting<boolean> {
  const parse = (text: string): boolean | undefined => {
    if (/^(true|yes|on|1)$/i.test(text)) return true;
    return /^(false|no|off|0)$/i.test(text) ? false : undefined;
  };
  return { name, help, kind: 'flag', fallback, expects: 'true or false', parse };
}

export function wholeNumber(
  name: string,
  fallback: number,
  [min, max]: [number, number],
  help: string,
): Setting<number> {
  const parse = (text: string): number | undefined => {
    const digits = text.normalize('NFKC').replace(/^(\d{1,3})[, ](\d{3})$/, '$1$2');
    const value = /^\+?\d+(\.0{1,2})?$/.test(digits) ? Number(digits) : Number.NaN;
    return value >= min && value <= max ? value : undefined;
  };
  return { name, help, kind: 'number', fallback, expects: `a whole number from ${min} to ${max}`, parse };
}

export function choice<const C extends string, F extends C | undefined>(
  name: string,
  choices: readonly C[],
  fallback: F,
  help: string,
): Setting<C | F> {
  const parse = (text: string): C | undefined =>
    choices.find((each) => each === text.toLowerCase().replace(/[\s-]+/g, '_'));
  return { name, help, kind: 'choice', choices, fallback, expects: `one of ${choices.join(', ')}`, parse };
}

/** A setting that is unset by default, with a check of its own. */
export function optional<T>(
  name: string,
  expects: string,
  parse: (text: string) => T | undefined,
  help: string,
): Setting<T | undefined> {
  return { name, help, kind: 'text', fallback: undefined, expects, parse };
}

export function text(name: string, help: string): Setting<string | undefined> {
  return optional(name, 'any text', (value) => value, help);
}

export function secret(name: string, help: string): Setting<string | undefined> {
  const parse = (value: string): string | undefined => (/^[!-~]+$/.test(value) ? value : undefined);
  return { ...optional(name, 'the key alone, without spaces or line breaks', parse, help), kind: 'secret' };
}

export function emailAddress(name: string, help: string): Setting<string | undefined> {
  const parse = (value: string): string | undefined => {
    const bare = value.replace(/^[^<>@\n]*<([^<>]*)>$/, '$1').replace(/^mailto:/i, '');
    return /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d-]+(\.[a-z\d-]+)+$/i.test(bare.trim())
      ? bare.trim().toLowerCase()
      : undefined;
  };
  return optional(name, 'one email address, such as ana@example.com', parse, help);
}

/** The value is the id in the link. */
export function driveLink(name: string, help: string): Setting<string | undefined> {
  const parse = (value: string): string | undefined => {
    const link = value.replace(/^<(.*)>$/, '$1');
    if (/^[\w-]{10,}$/.test(link)) return link;
    if (!/^(https?:\/\/)?(docs|drive)\.google\.com\//i.test(link)) return undefined;
    return /(?:\/d\/(?!e\/)|\/folders\/|[?&]id=)([\w-]+)/.exec(link)?.[1];
  };
  return optional(name, 'the link from the Share button in Google Drive', parse, help);
}
