// Has Drive read PDFs, pictures and old Office files: upload one as a Doc, export its text, and delete the Doc.

import { attempt, failure, hasCode, MailroomError, type Result, success, unwrap } from '../core/errors';
import { withRetries } from '../core/failures';
import { sheetsIn } from '../core/files/content';
import { chunkedBySize } from '../core/files/limits';
import { sheetsAsText } from '../core/files/workbook';
import { STORAGE_PREFIX } from '../core/ledger';
import { zip } from '../core/lists';
import type {
  Cache,
  Clock,
  Converter,
  Convertible,
  HttpRequest,
  HttpResponse,
  Properties,
} from '../core/ports/platform';
import { HOUR, MINUTE } from '../core/time';
import { type GoogleApi, garbled, parseJson, withQuery } from './api';
import { FILES, NATIVE, searchFiles, XLSX } from './drive';
import { type Upload, uploadFiles } from './drive-upload';

/** Only the app that set an app property can see it, so no file of the owner's has this one. */
const TAGGED = { name: 'Mailroom temporary file', appProperties: { mailroom: 'temporary' } };
const IS_TAGGED = `appProperties has { key='mailroom' and value='temporary' } and name = '${TAGGED.name}'`;

/** When a conversion began whose files may still exist. Outside the ledger, as a card converts without the lock. */
const UNFINISHED = `${STORAGE_PREFIX}converting`;
/** By then the execution has ended, and Drive's search has caught up with what it uploaded. */
const SETTLES_WITHIN = 10 * MINUTE;

/** Bursts of conversions are reported to meet a rate limit. */
const FILES_AT_ONCE = 4;
const LEFTOVERS_AT_ONCE = 100;
/** For the export, the deletion and the model call that the text is for. */
const TIME_AFTERWARDS = 9000;
const MOST_CHARS = 500_000;
/** Executions that may die over one file. */
const MOST_ATTEMPTS = 3;
const ATTEMPTS_KEPT_SECONDS = (3 * HOUR) / 1000;

/** An assumption, on the slow side of what others report. */
const expectedTime = ({ pages, bytes }: Convertible): number => 3000 + 1000 * pages + bytes.length / 250;

const keepsFailing = (): Result<never> =>
  failure(new MailroomError('unexpected', 'Drive keeps failing to convert it.'));

function uploadOf({ bytes, type, target }: Convertible): Upload {
  return { metadata: { ...TAGGED, mimeType: NATIVE + target }, type, bytes };
}

function exportOf(id: string, { target }: Convertible): HttpRequest {
  const mimeType = target === 'spreadsheet' ? XLSX : 'text/plain';
  return { method: 'get', url: withQuery(`${FILES}/${id}/export`, { mimeType }) };
}

/** Half a text would be cached as the whole file. A compressed answer declares less than it holds, so only less counts. */
function isCutShort({ headers, bytes }: HttpResponse): boolean {
  return bytes().length < Number(headers['content-length']);
}

export function createConverter(api: GoogleApi, clock: Clock, properties: Properties, cache: Cache): Converter {
  /** Says whether all are gone. */
  function remove(ids: string[]): boolean {
    const answers = api.read(ids.map((id) => ({ method: 'delete', url: `${FILES}/${id}` })));
    return answers.every((answer) => answer.ok || answer.error.code === 'not-found');
  }

  function convertTogether(files: Convertible[]): Result<string>[] {
    const wasUnfinished = UNFINISHED in properties.getAll();
    const began = String(clock.now());
    properties.setAll({ [UNFINISHED]: began });
    let isInDoubt = false;

    const upload = (some: Convertible[]): Result<string>[] =>
      uploadFiles(api, some.map(uploadOf), clock.timeLeft() - TIME_AFTERWARDS).map((answer) => {
        const id = attempt(
          () => unwrap(parseJson<{ id?: string }>(unwrap(answer).body)).id ?? unwrap(failure(garbled())),
        );
        isInDoubt ||= !id.ok && !hasCode(id.error, 'rejected', 'permission');
        return id as Result<string>;
      });
    // A repeat may leave a second copy, which is tagged like the first.
    const ids = withRetries(files, upload, clock, () => clock.timeLeft() > 3 * TIME_AFTERWARDS);
    const made = zip(files, ids).flatMap(([file, id]) => (id.ok ? [{ file, id: id.value }] : []));
    const exported = api.read(made.map(({ id, file }) => exportOf(id, file)));
    const isClean = remove(made.map(({ id }) => id)) && !isInDoubt && !wasUnfinished;
    if (isClean) attempt(() => properties.getFresh(UNFINISHED) === began && properties.remove(UNFINISHED));

    return zip(files, ids).map(([{ target, onlyVisible }, id]) => {
      const answer = id.ok ? (exported.shift() ?? failure(garbled())) : id;
      // Another execution has taken the file for a leftover.
      if (!answer.ok) return answer.error.code === 'not-found' ? failure(garbled()) : answer;
      if (isCutShort(answer.value)) return failure(garbled());
      if (target !== 'spreadsheet') return success(answer.value.body);
      return attempt(() => sheetsAsText(sheetsIn(answer.value.bytes(), MOST_CHARS), onlyVisible));
    });
  }

  /** Drive answers 500 both when it is down and for some damaged files, so only a later execution can tell which. */
  function convertCounting(files: Convertible[]): Result<string>[] {
    const keyOf = ({ key }: Convertible): string => `conversions:${key}`;
    const earlier = cache.getAll(files.map(keyOf));
    const attemptsOn = (file: Convertible): number => Number(earlier[keyOf(file)] ?? 0);
    const fits = (file: Convertible): boolean => expectedTime(file) + TIME_AFTERWARDS < clock.timeLeft();
    const tried = files.filter((file) => attemptsOn(file) < MOST_ATTEMPTS && fits(file));
    const results = new Map<Convertible, Result<string>>();
    if (tried.length > 0) {
      const counts = tried.map((file) => [keyOf(file), String(attemptsOn(file) + 1)]);
      cache.putAll(Object.fromEntries(counts), ATTEMPTS_KEPT_SECONDS);
      const all = attempt(() => convertTogether(tried));
      for (const [at, file] of tried.entries()) {
        results.set(file, all.ok ? (all.value[at] as Result<string>) : failure(garbled()));
      }
      const settled = [...results].filter(([, text]) => text.ok || hasCode(text.error, 'rejected', 'permission'));
      if (settled.length > 0) cache.removeAll(settled.map(([file]) => keyOf(file)));
    }
    return files.map((file) => {
      if (attemptsOn(file) >= MOST_ATTEMPTS) return keepsFailing();
      const text = results.get(file) ?? failure(new MailroomError('deadline', 'There was no time to convert it.'));
      return !text.ok && hasCode(text.error, 'unavailable', 'quota') && attemptsOn(file) > 0 ? keepsFailing() : text;
    });
  }

  return {
    toText: (files) => chunkedBySize(files, FILES_AT_ONCE, ({ bytes }) => bytes.length).flatMap(convertCounting),
    removeLeftovers() {
      const began = properties.getAll()[UNFINISHED];
      if (began === undefined) return;
      const [found] = searchFiles(api, [IS_TAGGED]);
      if (!found?.ok || !remove(found.value.slice(0, LEFTOVERS_AT_ONCE).map(({ id }) => id))) return;
      if (found.value.length > LEFTOVERS_AT_ONCE) return;
      const isSettled = !(clock.now() - Number(began) < SETTLES_WITHIN);
      if (isSettled && properties.getFresh(UNFINISHED) === began) properties.remove(UNFINISHED);
    },
  };
}
