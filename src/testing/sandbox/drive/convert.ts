// Plays Drive's conversion. pdf.js reads PDFs; nothing here reads a picture, so a scan gives an empty document.

import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { strToU8, zipSync } from 'fflate';
import { readFile, sheetsIn } from '../../../core/files/content';
import { escapeHtml } from '../../../mail/html';
import { ApiError } from '../errors';
import { TYPES } from './drive';

export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
const MOST_CHARS = 500_000;

/** pdf.js is asynchronous and the sandbox is not, so it runs in a process of its own. */
const READ_PDF = `
  import { buffer } from 'node:stream/consumers';
  globalThis.Iterator ??= { prototype: Object.getPrototypeOf(Object.getPrototypeOf([].values())) };
  const { extractText, getDocumentProxy, getResolvedPDFJS } = await import('unpdf').catch(() => process.exit(2));
  await getResolvedPDFJS().catch(() => process.exit(2));
  const pdf = await getDocumentProxy(new Uint8Array(await buffer(process.stdin)), { verbosity: 0, isEvalSupported: false });
  process.stdout.write((await extractText(pdf)).text.join('\\n\\n'));
`;
const NOT_INSTALLED = 2;

const pdfTexts = new Map<string, string | undefined>();

/** Undefined for a file that is locked or damaged. */
function textOfPdf(bytes: Buffer): string | undefined {
  const digest = createHash('sha256').update(bytes).digest('hex');
  if (!pdfTexts.has(digest)) {
    const options = { input: bytes, cwd: __dirname, encoding: 'utf8', maxBuffer: 2 ** 27, timeout: 120_000 } as const;
    const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', READ_PDF], options);
    if (status === NOT_INSTALLED)
      throw new Error('The package unpdf, which reads PDFs, does not load; run "npm install".');
    pdfTexts.set(digest, status === 0 ? stdout : undefined);
  }
  return pdfTexts.get(digest);
}

const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === 'PK\x03\x04';

/** Undefined for a file that is refused. Google also takes old Office and OpenDocument files; this does not. */
export function convertedText(bytes: Buffer, type: string): string | undefined {
  if (type === 'application/pdf') return textOfPdf(bytes);
  return type.startsWith('image/') ? '' : undefined;
}

/** The content of the Doc, Sheet or Slides that an upload becomes. */
export function imported(bytes: Buffer, type: string, target: string): Buffer {
  if (type.startsWith('text/') || (type === XLSX && target === TYPES.sheet)) return bytes;
  const text = convertedText(bytes, type);
  if (text === undefined || target !== TYPES.doc) throw new ApiError(400, 'badRequest', 'Bad Request');
  return Buffer.from(text);
}

/** What Gmail's search finds inside an attachment. */
export function searchableText(bytes: Buffer, filename: string): string {
  const content = readFile(bytes, filename, MOST_CHARS);
  if ('bytes' in content) return convertedText(bytes, content.type) ?? '';
  return 'text' in content ? content.text : 'calendar' in content ? content.calendar : '';
}

/** An Excel file with a sheet for each name, from rows of text. */
export function workbookOf(tabs: Record<string, string[][]>, hidden: string[] = []): Buffer {
  const relations = (kind: string, targets: string[]): string =>
    `<Relationships>${targets.map((target, at) => `<Relationship Id="r${at}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target="${target}"/>`).join('')}</Relationships>`;
  const cell = (text: string): string => `<c t="inlineStr"><is><t>${escapeHtml(text)}</t></is></c>`;
  const names = Object.keys(tabs);
  const files = {
    '_rels/.rels': relations('officeDocument', ['xl/workbook.xml']),
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, at) => `<sheet name="${escapeHtml(name)}"${hidden.includes(name) ? ' state="hidden"' : ''} r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(
      'worksheet',
      names.map((_, at) => `sheet${at}.xml`),
    ),
    ...Object.fromEntries(
      Object.values(tabs).map((rows, at) => [
        `xl/sheet${at}.xml`,
        `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('')}</sheetData></worksheet>`,
      ]),
    ),
  };
  const entries = Object.entries(files).map(([path, xml]) => [path, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: '2026-01-01' }));
}

/** A Sheet is held as CSV, or as an Excel file if it has several tabs. */
export function sheetAsWorkbook(content: Buffer): Buffer {
  if (isZip(content)) return content;
  return workbookOf({ Sheet1: parse(content, { relax_column_count: true, relax_quotes: true, bom: true }) });
}

export function firstTabOf(content: Buffer): Buffer {
  return isZip(content) ? Buffer.from(sheetsIn(content, MOST_CHARS)[0]?.csv ?? '') : content;
}
