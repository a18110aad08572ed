// A private document informs what only the owner reads, and never a draft. This tells which documents are private.

import { fold } from '../mail/text';
import { asTyped } from './front-matter';

const WORD = 'privat[eo]?|prive|privado|非公開|私密';
const PRIVATE_FOLDER = new RegExp(`^[^\\p{L}]*(?:${WORD})[^\\p{L}]*$`, 'u');
const YES = '(?:yes|y|true|on|1|x|ja|oui|si|sim|はい|是)';
const NO = /^[^\p{L}\p{N}]*(?:no|n|false|off|0|nein|non|nao|nee|いいえ|否)[^\p{L}\p{N}]*(?: #.*)?$/u;
/** The key opens the line, after any bullet, heading mark or empty cell. */
const KEY_LINE = new RegExp(`^[^\\p{L}]{0,40}(?:${WORD})[*_"'“”]{0,3} ?(?:[:=](.*)|[^\\p{L}\\p{N}]*$)`, 'u');
/** As in "Margins (private: yes)", in a comment, or in two cells of a row. */
const SAYS_YES = new RegExp(
  `(?<!\\p{L})(?:${WORD})[*_"'“” ]{0,4}[:=,;| ][*_"'“” ]{0,4}${YES}(?! ?[\\p{L}\\p{N}])`,
  'u',
);
/** How many lines, not counting blank ones, can stand above a mark that is meant for the whole document. */
const OPENING_LINES = 12;

export function isPrivateFolder(name: string): boolean {
  return PRIVATE_FOLDER.test(fold(name));
}

/**
 * People write `private: yes` under a title, without fences or in a cell, so every line is looked at. Near the top,
 * any value but a plain "no" counts: a document withheld by mistake does less harm than one that leaks.
 */
export function isMarkedPrivate(text: string): boolean {
  if (!new RegExp(WORD).test(fold(text))) return false;
  const lines = asTyped(text).split('\n').map(fold).filter(Boolean);
  const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : 0;
  return lines.some((line, at) => {
    const [isKey, value = ''] = KEY_LINE.exec(line) ?? [];
    return SAYS_YES.test(line) || (isKey && at < Math.max(OPENING_LINES, frontMatterEnd) && !NO.test(value));
  });
}
