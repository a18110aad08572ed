import { dropInvisible } from './invisible';

/** Visible characters only, LF line ends, no trailing space, and at most one blank line in a row. */
export function tidy(text: string): string {
  return dropInvisible(text)
    .split(/\r\n?|[\n\u2028\u2029]/)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Undoes format=flowed (RFC 3676): a line that ends in a space goes on in the next of the same quote depth. */
export function unflow(text: string, deletesSpace: boolean): string {
  const lines: string[] = [];
  let flowingMarks: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const marks = /^>*/.exec(line)?.[0] ?? '';
    const content = line.slice(marks.length).replace(/^ /, '');
    const isSignatureMark = content === '-- ';
    const flows = content.endsWith(' ') && !isSignatureMark;
    const words = flows && deletesSpace ? content.slice(0, -1) : content;
    if (marks === flowingMarks && content !== '' && !isSignatureMark) lines[lines.length - 1] += words;
    else lines.push(marks ? `${marks} ${words}` : words);
    flowingMarks = flows ? marks : undefined;
  }
  return lines.join('\n');
}
