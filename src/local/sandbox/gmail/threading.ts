import { addressesOf, headerOf, messageIdsOf } from '../mime/headers';
import type { MimePart } from '../mime/parse';

const PREFIXES = /^(?:(?:re|aw|sv|antw|odp|res|fwd?|wg|回复|回覆|答复|返信)\s*(?:\[\d+\]\s*)?[:：]\s*)+/i;
const FORWARD = /^(fwd?|wg)\s*:/i;
const RECENT_PER_SUBJECT = 30;

function bareSubject(mime: MimePart): string {
  return headerOf(mime, 'subject').trim().replace(PREFIXES, '').replace(/\s+/g, ' ');
}

/** Mail written through the API joins a thread only if both reply headers and the subject agree with it. */
export function continuesThread(mime: MimePart, thread: MimePart[]): boolean {
  const known = new Set(thread.flatMap((other) => messageIdsOf(other, 'message-id')));
  const subject = bareSubject(mime);
  return (
    ['in-reply-to', 'references'].every((header) => messageIdsOf(mime, header).some((id) => known.has(id))) &&
    thread.some((other) => bareSubject(other) === subject)
  );
}

/** Finds the thread that arriving mail belongs to. */
export class ThreadIndex {
  private readonly byTakeoutId = new Map<string, string>();
  private readonly byMessageId = new Map<string, string>();
  /** Joins replies whose common parent is missing, or comes later. */
  private readonly byReference = new Map<string, string>();
  private readonly bySubject = new Map<string, { threadId: string; mime: MimePart }[]>();

  constructor(
    private readonly isOwn: (address: string) => boolean,
    private readonly exists: (threadId: string) => boolean,
  ) {}

  add(mime: MimePart, threadId: string): void {
    this.byTakeoutId.set(headerOf(mime, 'x-gm-thrid'), threadId);
    for (const id of messageIdsOf(mime, 'message-id')) this.byMessageId.set(id, threadId);
    for (const id of messageIdsOf(mime, 'references', 'in-reply-to')) this.byReference.set(id, threadId);
    const subject = bareSubject(mime).toLowerCase();
    const earlier = this.bySubject.get(subject) ?? [];
    if (subject) this.bySubject.set(subject, [{ threadId, mime }, ...earlier.slice(0, RECENT_PER_SUBJECT)]);
  }

  find(mime: MimePart): string | undefined {
    return this.candidates(mime).find((threadId) => threadId !== undefined && this.exists(threadId));
  }

  private candidates(mime: MimePart): (string | undefined)[] {
    const takeoutId = headerOf(mime, 'x-gm-thrid');
    if (takeoutId) return [this.byTakeoutId.get(takeoutId)];
    const references = messageIdsOf(mime, 'references', 'in-reply-to').reverse();
    return [
      ...references.map((id) => this.byMessageId.get(id)),
      ...[...references, ...messageIdsOf(mime, 'message-id')].map((id) => this.byReference.get(id)),
      references.length === 0 ? this.withSameSubjectAndPeople(mime) : undefined,
    ];
  }

  private withSameSubjectAndPeople(mime: MimePart): string | undefined {
    const subject = headerOf(mime, 'subject');
    if (!PREFIXES.test(subject) || FORWARD.test(subject)) return undefined;
    const people = new Set(this.othersIn(mime));
    return this.bySubject
      .get(bareSubject(mime).toLowerCase())
      ?.find((earlier) => this.othersIn(earlier.mime).some((address) => people.has(address)))?.threadId;
  }

  private othersIn(mime: MimePart): string[] {
    return addressesOf(mime, 'from', 'to', 'cc')
      .map(({ address }) => address.toLowerCase())
      .filter((address) => address && !this.isOwn(address));
  }
}
