import { MailroomError } from '../../core/errors';
import type { SidebarActions } from '../../sidebar/desk';
import { remove } from '../commands';
import { diagnose } from '../doctor';
import { readOnly } from '../execution';
import { lastSelfTest } from '../self-test';
import { selfTest } from '../self-test/start';
import { goLive, noteTimeZone, removeKey, save, start, welcomeView } from './configure';
import { createFolder, digestNow, pause, repair, rereadFolder, resume, runNow, undoRun } from './controls';
import { homeView } from './home';
import { always, forget, lessonsView, rehearse } from './lessons';
import { done } from './outcomes';
import { settingsView } from './own-settings';
import { cancelRequest, correct, draft, sortNow, summarize } from './thread-actions';
import { threadView } from './thread-view';

/** Mailroom as the sidebar sees it. Each view reads the stores afresh, so it shows what a button has just done. */
export const desk: SidebarActions = {
  noteTimeZone: (name) => noteTimeZone(readOnly('card'), name),

  welcome: () => welcomeView(readOnly('card')),
  start,

  home: () => homeView(readOnly('card')),
  runNow,
  digestNow,
  undo: undoRun,
  pause,
  resume,
  goLive,
  repair,
  checkUp: () => diagnose('card').findings,
  selfTest: () => selfTest('card'),
  lastSelfTest: () => {
    const report = lastSelfTest(readOnly('card').ledger);
    if (!report) throw new MailroomError('not-found', 'There has been no self-test yet.');
    return report;
  },
  remove: () => {
    remove('card');
    return done('Mailroom has stopped, and its stored data is gone.');
  },

  thread: (message) => threadView(readOnly('card'), message),
  correct,
  sortNow,
  draft,
  cancelRequest,
  summarize,

  settings: () => settingsView(readOnly('card')),
  save,
  removeKey,
  createFolder,
  rereadFolder,

  lessons: () => lessonsView(readOnly('card')),
  always,
  forget,
  rehearse,
};
