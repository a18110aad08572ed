import type { Desk } from '../../sidebar/desk';
import { remove } from '../commands';
import { diagnose } from '../doctor';
import { readOnly } from '../execution';
import { listLessons } from '../learning';
import { goLive, noteTimeZone, save, start, welcomeView } from './configure';
import { createFolder, digestNow, pause, repair, rereadFolder, resume, runNow, undoLastRun } from './controls';
import { homeView } from './home';
import { forget, rehearse } from './lessons';
import { done } from './outcomes';
import { settingsView } from './own-settings';
import { correct, draft, summarize } from './thread-actions';
import { threadView } from './thread-view';

/** Mailroom as the sidebar sees it. Each view reads the stores afresh, so it shows what a button has just done. */
export const desk: Desk = {
  noteTimeZone: (name) => noteTimeZone(readOnly('card'), name),

  welcome: () => welcomeView(readOnly('card')),
  start,

  home: () => homeView(readOnly('card')),
  runNow,
  digestNow,
  undo: undoLastRun,
  pause,
  resume,
  goLive,
  repair,
  checkUp: () => diagnose('card').findings,
  remove: () => {
    remove('card');
    return done('Mailroom has stopped, and its stored data is gone.');
  },

  thread: (message) => threadView(readOnly('card'), message),
  correct,
  draft,
  summarize,

  settings: () => settingsView(readOnly('card')),
  save,
  createFolder,
  rereadFolder,

  lessons: () => listLessons(readOnly('card')),
  forget,
  rehearse,
};
