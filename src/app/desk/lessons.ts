import { MailroomError } from '../../core/errors';
import type { LessonsView, Outcome, RehearsalView } from '../../sidebar/views';
import type { App } from '../assemble';
import { readOnly } from '../execution';
import { forgetLesson, listCorrections, listLessons, makeRule, rehearseCorrections } from '../learning';
import { BUSY, done, refused } from './outcomes';
import { usesModel } from './thread-view';

export function lessonsView(parts: App): LessonsView {
  return { lessons: listLessons(parts), corrections: listCorrections(parts) };
}

export function always(threadId: string): Outcome {
  return makeRule(threadId) ? done('It is now a rule, for mail that comes from now on.') : refused(BUSY);
}

export function forget(lessonId: string): Outcome {
  return forgetLesson(lessonId) ? done('Forgotten.') : refused(BUSY);
}

export function rehearse(): RehearsalView {
  const rehearsal = rehearseCorrections();
  if (!rehearsal) throw new MailroomError('busy', BUSY);
  return { ...rehearsal, usesModel: usesModel(readOnly('card')) };
}
