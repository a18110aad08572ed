import { MailroomError } from '../../core/errors';
import type { Outcome, RehearsalView } from '../../sidebar/views';
import { readOnly } from '../execution';
import { forgetLesson, rehearseCorrections } from '../learning';
import { BUSY, done, refused } from './outcomes';
import { usesModel } from './thread-view';

export function forget(lessonId: string): Outcome {
  return forgetLesson(lessonId) ? done('Forgotten.') : refused(BUSY);
}

export function rehearse(): RehearsalView {
  const rehearsal = rehearseCorrections();
  if (!rehearsal) throw new MailroomError('busy', BUSY);
  return { ...rehearsal, usesModel: usesModel(readOnly('card')) };
}
