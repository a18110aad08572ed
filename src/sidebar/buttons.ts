import { attempt, MailroomError } from '../core/errors';
import { checkupCard } from './cards/checkup';
import { lessonsCard, rehearsalCard } from './cards/learning';
import { instructionIn } from './cards/reply';
import { selfTestCard } from './cards/self-test';
import { groupCard, keysIn, removalCard, settingsCard, valuesIn } from './cards/settings';
import { summaryCard } from './cards/thread';
import { firstChoicesIn } from './cards/welcome';
import type { SidebarActions } from './desk';
import type { Request } from './request';
import { frontCard } from './screens';
import type { GroupView, Outcome } from './views';
import type { Card, Command } from './widgets';

/** The card to show: over the one that is showing, in its place, or in place of them all. */
export interface Response {
  card: Card;
  place: 'over' | 'instead' | 'alone';
  outcome?: Outcome;
}

type Handler = (desk: SidebarActions, request: Request) => Response;
type Deed = (desk: SidebarActions, request: Request) => Outcome;

function outcomeOf(deed: () => Outcome): Outcome {
  const result = attempt(deed);
  return result.ok ? result.value : { ok: false, text: result.error.message };
}

const opens =
  (build: (desk: SidebarActions, request: Request) => Card): Handler =>
  (desk, request) => ({ card: build(desk, request), place: 'over' });

/** Makes handlers that do something, and then draw a card afresh with the outcome. */
const redrawing =
  (draw: (desk: SidebarActions, request: Request, outcome: Outcome) => Card, place: Response['place'] = 'instead') =>
  (deed: Deed): Handler =>
  (desk, request) => {
    const outcome = outcomeOf(() => deed(desk, request));
    return { card: draw(desk, request, outcome), place, outcome };
  };

function groupOf(desk: SidebarActions, { parameters }: Request): GroupView {
  const group = desk.settings().groups.find(({ id }) => id === parameters.groupId);
  if (!group) throw new MailroomError('not-found', 'That agent is gone. Open Settings again.');
  return group;
}

const pageIn = ({ parameters }: Request): number => Number(parameters.page ?? 0);
const threadIn = ({ parameters }: Request): string => parameters.threadId ?? '';

const onFront = redrawing((desk, { message, form }, outcome) => frontCard(desk, message, outcome, form), 'alone');
/** For a button that uses up what was typed, unless it fails. */
const onFrontWithForm = redrawing(
  (desk, { message, form }, outcome) => frontCard(desk, message, outcome, outcome.ok ? {} : form),
  'alone',
);
const onHome = redrawing((desk, _, outcome) => frontCard(desk, undefined, outcome));
const onSettings = redrawing((desk, _, outcome) => settingsCard(desk.settings(), outcome));
const onLessons = redrawing((desk, request, outcome) => lessonsCard(desk.lessons(), pageIn(request), outcome));

/** The cards beneath would be out of date, so a good save leads back to the front. */
const saveGroup: Handler = (desk, request) => {
  const group = groupOf(desk, request);
  const values = valuesIn(group, request.form);
  const outcome = outcomeOf(() => desk.save(values));
  if (!outcome.ok) return { card: groupCard(group, values, outcome), place: 'instead', outcome };

  const { lostKeys } = request.parameters;
  if (!lostKeys || keysIn(group, values).length > 0)
    return { card: frontCard(desk, request.message), place: 'alone', outcome };
  const text = `The rest is saved, but not the key that you typed in ${lostKeys}. Paste it again, and press Save.`;
  const withoutKey = { ok: false, text };
  return { card: groupCard(groupOf(desk, request), {}, withoutKey), place: 'instead', outcome: withoutKey };
};

/** The other fields keep what was typed, still unsaved. */
const removeKey: Handler = (desk, request) => {
  const outcome = outcomeOf(() => desk.removeKey(request.parameters.name ?? ''));
  const group = groupOf(desk, request);
  return { card: groupCard(group, valuesIn(group, request.form), outcome), place: 'instead', outcome };
};

const refine: Deed = (desk, request) => {
  const instruction = instructionIn(request);
  return instruction ? desk.draft(threadIn(request), instruction) : { ok: false, text: 'Say what should change.' };
};

export const HANDLERS: Record<Command, Handler> = {
  start: onFrontWithForm((desk, { form }) => desk.start(firstChoicesIn(form))),
  reload: (desk, { message }) => ({ card: frontCard(desk, message), place: 'alone' }),

  openHome: opens((desk) => frontCard(desk, undefined)),
  runNow: onHome((desk) => desk.runNow()),
  digestNow: onHome((desk) => desk.digestNow()),
  undo: onHome((desk, { parameters: { run } }) => desk.undo(run === undefined ? undefined : Number(run))),
  pause: onHome((desk) => desk.pause()),
  resume: onHome((desk) => desk.resume()),
  goLive: onHome((desk) => desk.goLive()),
  repair: onHome((desk) => desk.repair()),
  checkUp: opens((desk) => checkupCard(desk.checkUp())),
  selfTest: opens((desk) => selfTestCard(desk.selfTest())),
  lastSelfTest: opens((desk) => selfTestCard(desk.lastSelfTest())),

  correct: onFront((desk, request) => desk.correct(threadIn(request), request.parameters.label ?? '')),
  sortNow: onFront((desk, request) => desk.sortNow(threadIn(request))),
  draft: onFrontWithForm((desk, request) => desk.draft(threadIn(request), instructionIn(request))),
  refine: onFrontWithForm(refine),
  cancelRequest: onFront((desk, request) => desk.cancelRequest(threadIn(request))),
  summarize: opens((desk, request) => summaryCard(desk.summarize(threadIn(request)))),

  settings: opens((desk) => settingsCard(desk.settings())),
  openGroup: opens((desk, request) => groupCard(groupOf(desk, request))),
  saveGroup,
  removeKey,
  createFolder: onSettings((desk) => desk.createFolder()),
  rereadFolder: onSettings((desk) => desk.rereadFolder()),
  askToRemove: opens(removalCard),
  remove: onFront((desk) => desk.remove()),

  lessons: opens((desk) => lessonsCard(desk.lessons(), 0)),
  turnLessons: (desk, request) => ({ card: lessonsCard(desk.lessons(), pageIn(request)), place: 'instead' }),
  always: onLessons((desk, request) => desk.always(threadIn(request))),
  forget: onLessons((desk, { parameters }) => desk.forget(parameters.id ?? '')),
  rehearse: opens((desk) => rehearsalCard(desk.rehearse())),
};
