import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { load } from 'js-yaml';
import * as v from 'valibot';
import { MailroomError, messageOf } from '../../../core/errors';
import { readEnvelope } from '../../mail-files/envelope';
import type { SavedMessage } from '../../mail-files/open-mail';
import { type Case, type CaseSet, LABELS } from './case';
import { decodeText } from './decode-text';

const OWNERS = ['mia@example.com', 'sales@example.com'];
const NEWEST = Date.UTC(2026, 11, 10, 9);
const HOUR_MS = 3_600_000;

const line = v.pipe(v.string(), v.trim(), v.regex(/^.*$/, 'it must be one line'));
const letter = { from: line, to: line, cc: v.optional(line), body: v.string() };
const writtenCase = v.strictObject({
  id: v.pipe(v.string(), v.regex(/^[\w.-]+$/, 'use only letters, digits, dots and hyphens')),
  label: v.picklist(LABELS),
  language: v.optional(v.string()),
  tags: v.optional(v.array(v.string()), []),
  subject: line,
  ...letter,
  headers: v.optional(v.record(v.pipe(v.string(), v.regex(/^[\w-]+$/)), line)),
  earlier: v.optional(v.array(v.strictObject(letter)), []),
  questions: v.optional(v.array(v.array(v.pipe(v.string(), v.nonEmpty()))), []),
});

type WrittenCase = v.InferOutput<typeof writtenCase>;

function messagesOf(written: WrittenCase): SavedMessage[] {
  const letters = [...written.earlier, written];
  const ids = letters.map((_, index) => `<${written.id}.${index}@cases.example>`);
  return letters.flatMap(({ from, to, cc, body }, index) => {
    const isLast = index === letters.length - 1;
    const headers = {
      From: from,
      To: to,
      Cc: cc,
      Subject: isLast || index > 0 ? written.subject : written.subject.replace(/^(re|aw): */i, ''),
      Date: new Date(NEWEST - (letters.length - 1 - index) * 24 * HOUR_MS).toUTCString(),
      'Message-ID': ids[index],
      'In-Reply-To': ids[index - 1],
      References: ids.slice(0, index).join(' '),
      'MIME-Version': '1.0',
      'Content-Type': 'text/plain; charset=utf-8',
      'Content-Transfer-Encoding': '8bit',
      ...(isLast ? written.headers : {}),
    };
    const head = Object.entries(headers).flatMap(([name, value]) => (value ? [`${name}: ${value}\n`] : []));
    const raw = Buffer.from(`${head.join('')}\n${body}`);
    const envelope = readEnvelope(raw);
    return envelope ? [{ ...envelope, source: written.id, read: () => raw }] : [];
  });
}

function parseFile(path: string): WrittenCase[] {
  try {
    return v.parse(v.array(writtenCase), load(decodeText(readFileSync(path))));
  } catch (error) {
    const [index, ...keys] = v.isValiError(error) ? (v.getDotPath(error.issues[0])?.split('.') ?? []) : [];
    const place = index === undefined ? path : `${path}, case ${Number(index) + 1}, "${keys.join('.')}"`;
    throw new MailroomError('rejected', `${place}: ${messageOf(error)}. examples/eval/README.md has the format.`);
  }
}

/** Cases written in YAML. A folder named `dev` or `test` fixes the split of the files in it. */
export function readWrittenSet(paths: string[]): CaseSet {
  const cases = new Map<string, Case>();
  for (const path of paths) {
    const folder = basename(dirname(path));
    const split = folder === 'dev' || folder === 'test' ? ({ split: folder } as const) : {};
    for (const written of parseFile(path)) {
      const { id, label, language, tags, questions } = written;
      if (cases.has(id))
        throw new MailroomError('rejected', `${path} uses the id ${id} again; give each case its own.`);
      cases.set(id, { id, label, language, tags, questions, ...split, messages: messagesOf(written) });
    }
  }
  return { cases: [...cases.values()], owners: OWNERS, problems: [] };
}
