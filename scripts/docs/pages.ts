// Reads the manual as Markdown: its length, and the links that lead nowhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { marked, type Token } from 'marked';

const MOST_WORDS = 18_000;
const FOLDERS_WITH_PAGES = ['docs', 'examples', 'compat'];

export const readPage = (path: string): string => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

function pagesIn(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : pagesIn(root, path);
    return path.endsWith('.md') ? [path] : [];
  });
}

function tokensOf(path: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readPage(path)), (token) => void tokens.push(token));
  return tokens;
}

/** GitHub's rule for the anchor of a heading. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function targetsOf(token: Token): string[] {
  if (token.type === 'link' || token.type === 'image') return [token.href];
  return token.type === 'html' ? (token.raw.match(/(?<=\b(?:src|href)=")[^"]+/g) ?? []) : [];
}

function leadsSomewhere(root: string, page: string, target: string): boolean {
  const [file = '', anchor] = decodeURI(target).split('#');
  const path = file === '' ? join(root, page) : join(root, dirname(page), file);
  if (relative(root, path).split(sep)[0] === '..' || !existsSync(path)) return false;
  if (anchor === undefined) return true;
  return (
    path.endsWith('.md') && tokensOf(path).some((token) => token.type === 'heading' && anchorOf(token.text) === anchor)
  );
}

/** What is wrong with the manual in a checkout or an installed package. Links to the web are not followed. */
export function problemsInManual(root: string): string[] {
  const pages = ['README.md', ...FOLDERS_WITH_PAGES.flatMap((folder) => pagesIn(root, folder))];
  const deadLinks = pages.flatMap((page) =>
    tokensOf(join(root, page))
      .flatMap(targetsOf)
      .filter((target) => !/^[a-z]+:/.test(target) && !leadsSomewhere(root, page, target))
      .map((target) => `${page} links to ${target}, which is not there.`),
  );
  const words = pages
    .filter((page) => /^(README|docs\/[^/]+)\.md$/.test(page))
    .flatMap((page) => readPage(join(root, page)).match(/\S+/g) ?? []).length;
  const tooLong = `README.md and docs/*.md have ${words} words; cut them to ${MOST_WORDS}.`;
  return words > MOST_WORDS ? [...deadLinks, tooLong] : deadLinks;
}
