import type { AgentContext } from '../../core/agent';
import { readConversations } from '../../core/conversations';
import { type Effect, retry, skip } from '../../core/effects';
import { attempt, failure, isAboutOneItem, type MailroomError, type Result, unwrap } from '../../core/errors';
import { lazy, zip } from '../../core/lists';
import { sift } from '../../core/sift';
import { arrivals, soleMessageOf, type Thread } from '../../core/thread';
import type { Message } from '../../mail/message';
import { decide, endWait, type Matter } from './decide';
import { type Methods, methodsFor, type Nudge } from './methods';
import { isWaiting, type News, needsModel, needsReading, newsOf } from './news';
import { AWAITING, dropWait, keepWait } from './waits';

const UNITS = { sent: 130, due: 200, other: 150 };

export function unitsToFollow(thread: Thread): number {
  if (thread.changes.some(({ kind }) => kind === 'due')) return UNITS.due;
  if (thread.labels.includes(AWAITING)) return UNITS.other;
  return arrivals(thread, 'SENT').length > 0 ? UNITS.sent : 0;
}

/** A wait that outlived its thread, or its last try, would fall due again in every run. */
function failed(thread: Thread, error: MailroomError): Effect[] {
  const isFinal = error.code === 'not-found' || (thread.isLastTry && isAboutOneItem(error));
  return [...(isFinal ? [dropWait(thread.id)] : []), ...retry(thread, error)];
}

/** While the model or the knowledge is unavailable, only what may end a wait goes on to be read. */
function beforeReading(news: News, methods: () => Result<Methods>, context: AgentContext): News | Effect[] {
  const { thread, ownersWord, sent } = news;
  if (ownersWord === 'unlabelled') return endWait(thread, 'You took the label off.', sent);
  const needed = needsModel(news, context) ? methods() : undefined;
  if (needed?.ok === false) return retry(thread, needed.error);
  return needsReading(news) ? news : [];
}

function read(all: News[], { mail }: AgentContext): Result<Message[]>[] {
  const wanted = all.map((news) => ({
    threadId: news.thread.id,
    messageIds: isWaiting(news) ? undefined : soleMessageOf(news.thread),
  }));
  return readConversations(wanted, mail);
}

function startWait({ thread: { id: threadId }, message }: Matter, awaitsAnswer: boolean): Effect[] {
  if (!awaitsAnswer) return [];
  return [
    { kind: 'label', threadId, add: [AWAITING], remove: [], reason: 'Your mail asks for something.' },
    keepWait(threadId, { about: message.id, since: message.date }),
  ];
}

function draftNudge({ thread, message }: Matter, { body, note }: Nudge): Effect[] {
  const done = dropWait(thread.id);
  if (body.trim() === '') return [done, ...skip(thread, note || 'The model saw no reason for a nudge.')];
  const reason = 'Your mail has had no answer.';
  return [
    { kind: 'draft', threadId: thread.id, original: message, body: body.trim(), reason, afterwards: [done] },
    // If Gmail turns the draft down once more, the core gives the thread up, and so must we.
    ...(thread.isLastTry ? [done] : []),
  ];
}

export function followThreads(threads: Thread[], context: AgentContext): Effect[] {
  const methods = lazy(() => attempt(() => methodsFor(context)));
  const { effects, rest: toRead } = sift(threads, (thread) => beforeReading(newsOf(thread, context), methods, context));

  const decisions = zip(toRead, read(toRead, context)).map(([news, conversation]) => {
    const decision = attempt(() => decide(news, unwrap(conversation), context));
    return decision.ok ? decision.value : { effects: failed(news.thread, decision.error) };
  });

  const settle = <T>(
    matters: Matter[],
    ask: (usable: Methods, matters: Matter[]) => Result<T>[],
    act: (matter: Matter, answer: T) => Effect[],
  ): Effect[] => {
    if (matters.length === 0) return [];
    const usable = methods();
    const answers: Result<T>[] = usable.ok ? ask(usable.value, matters) : matters.map(() => failure(usable.error));
    return zip(matters, answers).flatMap(([matter, answer]) =>
      answer.ok ? act(matter, answer.value) : failed(matter.thread, answer.error),
    );
  };
  const toJudge = decisions.flatMap((decision) => decision.toJudge ?? []);
  const toNudge = decisions.flatMap((decision) => decision.toNudge ?? []);
  return [
    ...effects,
    ...decisions.flatMap((decision) => decision.effects),
    ...settle(toJudge, (usable, matters) => usable.awaitAnswers(matters), startWait),
    ...settle(toNudge, (usable, matters) => usable.writeNudges(matters), draftNudge),
  ];
}
