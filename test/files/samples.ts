import { strToU8, zipSync } from 'fflate';

export const zipOf = (entries: Record<string, string | Uint8Array>) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(entries).map(([path, it]) => [path, typeof it === 'string' ? strToU8(it) : it]),
      ),
      { mtime: '2026-01-01' },
    ),
  );

export const relations = (...targets: [type: string, target: string][]) =>
  `<Relationships>${targets.map(([type, target], at) => `<Relationship Id="r${at}" Type="x/${type}" Target="${target}"/>`).join('')}</Relationships>`;

export const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;

export const wordFile = (body: string, more = {}) =>
  zipOf({ 'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`, ...more });

/** One row of numbers, each in its format: a code, or the number of a built-in one. */
export function excelFile(cells: [value: number, format: string | number][], properties = '') {
  const idOf = (format: string | number, at: number) => (typeof format === 'number' ? format : 200 + at);
  const codes = cells.map(([, format], at) => `<numFmt numFmtId="${200 + at}" formatCode='${format}'/>`);
  const styles = cells.map(([, format], at) => `<xf numFmtId="${idOf(format, at)}"/>`);
  return zipOf({
    'xl/workbook.xml': `<workbook>${properties}<sheet name="Sums" r:id="r0"/><sheet name="Names" r:id="r1"/></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(
      ['worksheet', 'a.xml'],
      ['worksheet', '/xl/b.xml'],
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ),
    'xl/styles.xml': `<s>${codes.join('')}<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${styles.join('')}</cellXfs></s>`,
    'xl/strings.xml':
      '<sst><si><r><t>Keller, </t></r><r><t>Mia</t></r></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si></sst>',
    'xl/a.xml': `<w><row>${cells.map(([value], at) => `<c s="${at}"><f>A1*2</f><v>${value}</v></c>`).join('')}</row></w>`,
    'xl/b.xml': '<x:w><x:row><x:c r="A1" t="s"><x:v>0</x:v></x:c><x:c r="C1" t="s"><x:v>1</x:v></x:c></x:row></x:w>',
  });
}

/** pdf.js finds the objects without a table of offsets. */
export const pdfFile = (text: string, pages = 1) =>
  Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count ${pages}>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length ${text.length + 31}>> stream
BT /F1 12 Tf 50 780 Td (${text}) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`);

export const QUESTION = 'Could you confirm order 7731?';
export const QUESTION_PDF = pdfFile(QUESTION);

export const calendarFile = (event: string, head = 'METHOD:REQUEST') =>
  `BEGIN:VCALENDAR\n${head}\nBEGIN:VEVENT\nSUMMARY:Tasting\n${event}\nEND:VEVENT\nEND:VCALENDAR\n`;

export const pictureOfSize = (bytes: number) =>
  Buffer.concat([Buffer.from('\x89PNG', 'latin1'), Buffer.alloc(bytes, 0xfe)]);
