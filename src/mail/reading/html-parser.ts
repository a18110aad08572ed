import type { Parser } from './html-library';

declare function require(name: './html-library'): typeof import('./html-library');

/** The package decodes its table of entities as it loads, and esbuild loads it only at the first require(). */
export function htmlParser(...args: ConstructorParameters<typeof Parser>): Parser {
  return new (require('./html-library').Parser)(...args);
}
