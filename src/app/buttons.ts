// The sidebar's entry points: which card Gmail opens on, and what each button does.

import type { Card, Reply } from '../core/cards';
import { attempt, MailroomError, recovering } from '../core/errors';
import { isStarted } from '../core/ledger';
import { lazy } from '../core/lists';
import { canonicalTimeZone } from '../core/time';
import { userCache } from '../google/platform';
import { threadLink } from '../mail/owner';
import { type DrawnCard, draw } from '../sidebar/draw';
import {
  type AddOnEvent,
  type ButtonResponse,
  buttonResponse,
  type Form,
  type MenuResponse,
  menuResponse,
  type OpenMessage,
  type Position,
  type Request,
  readEvent,
} from '../sidebar/events';
import { readAgentPress, tieToAgent } from '../sidebar/frame';
import { homeCard, threadCard } from '../sidebar/home';
import { firstPage, furtherPage, storeFurtherPages } from '../sidebar/pages';
import { checkupCard, failureCard, lessonsCard, selfTestCard, studioCard } from '../sidebar/reports';
import { type GroupView, groupCard, keysIn, removalCard, settingsCard, valuesIn } from '../sidebar/settings';
import { firstChoicesIn, welcomeCard } from '../sidebar/welcome';
import { pressAgentButton } from './agent-actions';
import { type App, SEEN_TIME_ZONE } from './assemble';
import { remove } from './commands';
import { createFolder, pause, repair, rereadFolder, resume, runNow, undoRun } from './controls';
import { readOnly } from './execution';
import { diagnose } from './health';
import { forgetLesson, homeView, lessonsView, threadView } from './home';
import { addReadyMade, readyMadeCard } from './ready-made-agents';
import { lastSelfTest, selfTest } from './self-test';
import { goLive, removeKey, save, settingsView, start, testGroup, welcomeView } from './settings-form';

/** Gives Mailroom as it is stored at the first call. A card asks after its button's work, and so shows what that did. */
type Current = () => App;

interface Answer extends Omit<Reply, 'replace'> {
  position?: Position;
}

type Handler = (request: Request, current: Current) => Answer;

const orFailure = (build: () => Card): Card => recovering(build, ({ message }) => failureCard(message));

/** The card that Gmail opens on. Its fields are filled from `typed`. */
function frontCard(current: Current, message: OpenMessage | undefined, typed?: Form, problem?: string): Card {
  return orFailure(() => {
    const welcome = welcomeView(current());
    if (welcome) return welcomeCard(welcome, typed, problem);
    const thread = message && threadView(current(), message);
    return thread ? threadCard(thread, typed, problem) : homeCard(homeView(current()), typed, problem);
  });
}

const replyOf = (work: () => Reply): Reply => recovering(work, ({ message }) => ({ problem: message }));

const opens =
  (build: (request: Request, current: Current) => Card): Handler =>
  (request, current) => ({ card: build(request, current), position: 'over' });

/** Makes handlers that do something, and then draw a card afresh, with the problem if there was one. */
const redrawing =
  (position: Position, build: (request: Request, current: Current, problem?: string) => Card) =>
  (work: (request: Request) => Reply): Handler =>
  (request, current) => {
    const reply = replyOf(() => work(request));
    return { ...reply, card: build(request, current, reply.problem), position };
  };

const pageIn = ({ parameters }: Request): number => Number(parameters.page ?? 0);

const onFront = redrawing('alone', ({ message, form }, current, problem) =>
  frontCard(current, message, problem ? form : {}, problem),
);
const onHome = redrawing('instead', ({ form }, current, problem) => frontCard(current, undefined, form, problem));
const onSettings = redrawing('instead', (_, current, problem) => settingsCard(settingsView(current()), problem));
const onLessons = redrawing('instead', (request, current, problem) =>
  lessonsCard(lessonsView(current()), pageIn(request), problem),
);

function groupOf(app: App, { parameters }: Request): GroupView {
  const group = settingsView(app).groups.find(({ id }) => id === parameters.groupId);
  if (!group) throw new MailroomError('not-found', 'That agent is gone. Open Settings again.');
  return group;
}

/** Makes a handler that saves a group's card, and goes on with `next` unless the values are refused. */
const saving =
  (next: (request: Request, current: Current, saved: Reply, hadKey: boolean) => Answer): Handler =>
  (request, current) => {
    const group = groupOf(readOnly('card'), request);
    const values = valuesIn(group, request);
    const reply = replyOf(() => save(values));
    if (reply.problem) return { ...reply, card: groupCard(group, values, reply.problem), position: 'instead' };
    return next(request, current, reply, keysIn(group, values).length > 0);
  };

const onSavedGroup = redrawing('instead', (request, current, problem) =>
  groupCard(groupOf(current(), request), {}, problem),
);

/** The cards beneath would be out of date, so a good save leads back to the front. */
const saveGroup = saving((request, current, saved, hadKey) => {
  const { lostKeys } = request.parameters;
  if (!lostKeys || hadKey) return { ...saved, card: frontCard(current, request.message), position: 'alone' };
  const problem = `The rest is saved, but not the key that you typed in ${lostKeys}. Paste it again, and press Save.`;
  return onSavedGroup(() => ({ problem }))(request, current);
});

/** The other fields keep what was typed, still unsaved. */
const onGroup = redrawing('instead', (request, current, problem) => {
  const group = groupOf(current(), request);
  return groupCard(group, valuesIn(group, request), problem);
});

/** Any agent's button. Its card is drawn again, unless the action gives one. */
const agent: Handler = (request, current) => {
  const press = readAgentPress(request);
  const { card, replace, message, problem } = replyOf(() => pressAgentButton(press));
  const typed = problem ? request.form : press.otherFields;
  const show = (shown: Card, position: Position): Answer => ({ message, problem, card: shown, position });

  if (card) return show(tieToAgent(card, press.agentId, 'own'), replace ? 'instead' : 'over');
  if (press.screen === 'lessons') return show(lessonsCard(lessonsView(current()), 0, problem), 'instead');
  if (press.screen === 'home') return show(frontCard(current, undefined, typed, problem), 'instead');
  // Only the agent could draw its own card again, so after a problem that one stays as it is.
  if (press.screen === 'own' && problem) return { problem };
  return show(frontCard(current, request.message, typed, problem), 'alone');
};

function lastSelfTestCard({ ledger }: App): Card {
  const report = lastSelfTest(ledger);
  if (!report) throw new MailroomError('not-found', 'There has been no self-test yet.');
  return selfTestCard(report);
}

/** By the `action` of a button on one of the sidebar's own cards. */
const HANDLERS: Record<string, Handler> = {
  agent,
  start: onFront(({ form }) => start(firstChoicesIn(form))),
  more: opens(({ parameters }) => furtherPage(parameters, userCache())),
  reload: ({ message }, current) => ({ card: frontCard(current, message), position: 'alone' }),

  openHome: opens((_, current) => frontCard(current, undefined)),
  runNow: onHome(runNow),
  undo: onHome(({ parameters: { run } }) => undoRun(run === undefined ? undefined : Number(run))),
  pause: onHome(pause),
  resume: onHome(resume),
  goLive: onHome(goLive),
  repair: onHome(repair),
  checkUp: opens(() => checkupCard(diagnose('card').findings)),
  selfTest: opens(() => selfTestCard(selfTest('card'))),
  lastSelfTest: opens((_, current) => lastSelfTestCard(current())),

  settings: opens((_, current) => settingsCard(settingsView(current()))),
  openGroup: opens((request, current) => groupCard(groupOf(current(), request))),
  saveGroup,
  // It saves first, as a secret that was typed is not put back on the card.
  testGroup: saving(onSavedGroup(({ parameters }) => testGroup(parameters.groupId ?? ''))),
  removeKey: onGroup(({ parameters }) => removeKey(parameters.name ?? '')),
  createFolder: onSettings(createFolder),
  rereadFolder: onSettings(rereadFolder),
  readyMade: opens(readyMadeCard),
  addReadyMade: ({ parameters }) => ({ ...addReadyMade(parameters.name), position: 'over' }),
  askToRemove: opens(removalCard),
  remove: onFront(() => {
    remove('card');
    return { message: 'Mailroom has stopped, and its stored data is gone.' };
  }),

  lessons: opens((_, current) => lessonsCard(lessonsView(current()))),
  turnLessons: onLessons(() => ({})),
  forget: onLessons(({ parameters }) => forgetLesson(parameters.id ?? '')),
};

/** A failure to store it is ignored: the card matters more, and the next one tries again. */
function noteTimeZone(name: string, before: Current): void {
  attempt(() => {
    const { user } = before().properties;
    const zone = canonicalTimeZone(name);
    if (zone && zone !== user.getAll()[SEEN_TIME_ZONE]) user.setAll({ [SEEN_TIME_ZONE]: zone });
  });
}

/** `before` is Mailroom as it was before a button's work. */
function receive(event: AddOnEvent | undefined): { request: Request; before: Current; current: Current } {
  const request = readEvent(event);
  const stored = (): Current => lazy(() => readOnly('card'));
  const before = stored();
  if (request.timeZone) noteTimeZone(request.timeZone, before);
  return { request, before, current: stored() };
}

/** A card that Google refuses, or whose links cannot be made, gives way to one that says why. */
function drawOrFailure(card: Card, current: Current): DrawnCard {
  const linkTo = (threadId: string): string => threadLink(current().mailbox.owner().email, threadId);
  return recovering(
    () => draw(storeFurtherPages(firstPage(card), userCache()), linkTo),
    ({ message }) => draw(failureCard(message), linkTo),
  );
}

export function openHome(event?: AddOnEvent): DrawnCard {
  const { current } = receive(event);
  return drawOrFailure(frontCard(current, undefined), current);
}

export function openMessage(event: AddOnEvent): DrawnCard[] {
  const { request, current } = receive(event);
  return [drawOrFailure(frontCard(current, request.message), current)];
}

export function openSettings(event: AddOnEvent): MenuResponse {
  const { current } = receive(event);
  const card = orFailure(() => settingsCard(settingsView(current())));
  return menuResponse(drawOrFailure(card, current));
}

export const openStudioConfig = (): DrawnCard => draw(studioCard(), String);

/** On a card that is still open in another tab, these would start Mailroom again after the owner has stopped it. */
const ONLY_WHEN_STARTED = ['agent', 'runNow', 'undo', 'pause', 'resume', 'goLive', 'repair'];

/** A card from an earlier version may name a button that is gone. */
function handlerFor(command: string, before: Current): Handler {
  const refusing = (problem: string): Handler => onFront(() => ({ problem }));
  if (ONLY_WHEN_STARTED.includes(command) && !isStarted(before().ledger))
    return refusing('Mailroom is stopped, so nothing was done.');
  return HANDLERS[command] ?? refusing('That button no longer works. Try again on this card.');
}

/** When a handler throws, the card stays as it is. */
export function pressButton(event: AddOnEvent): ButtonResponse {
  const { request, before, current } = receive(event);
  const answer = attempt(() => handlerFor(request.parameters.command ?? '', before)(request, current));
  if (!answer.ok) return buttonResponse({ problem: answer.error.message });
  const { card } = answer.value;
  return buttonResponse({ ...answer.value, card: card && drawOrFailure(card, current) });
}
