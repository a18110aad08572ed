import { attempt, MailroomError } from '../core/errors';
import { clip } from '../mail/text';
import { HANDLERS, type Response } from './buttons';
import { settingsCard } from './cards/settings';
import type { SidebarActions } from './desk';
import { type AddOnEvent, type Request, readEvent } from './request';
import { frontCard, orFailure } from './screens';
import type { Card, Command } from './widgets';

export type { AddOnEvent } from './request';
export type { Card } from './widgets';
export type ButtonResponse = GoogleAppsScript.Card_Service.ActionResponse;
export type MenuResponse = GoogleAppsScript.Card_Service.UniversalActionResponse;
export type ComposeResponse = GoogleAppsScript.Card_Service.ComposeActionResponse;

const TOAST_CHARS = 300;

function receive(desk: SidebarActions, event: AddOnEvent | undefined): Request {
  const request = readEvent(event);
  const { timeZone } = request;
  // The card matters more, and the next one tries again.
  if (timeZone) attempt(() => desk.noteTimeZone(timeZone));
  return request;
}

export function openHome(desk: SidebarActions, event?: AddOnEvent): Card {
  receive(desk, event);
  return frontCard(desk, undefined);
}

export function openMessage(desk: SidebarActions, event: AddOnEvent): Card[] {
  return [frontCard(desk, receive(desk, event).message)];
}

export function openSettings(desk: SidebarActions, event: AddOnEvent): MenuResponse {
  receive(desk, event);
  const card = orFailure(() => settingsCard(desk.settings()));
  return CardService.newUniversalActionResponseBuilder().displayAddOnCards([card]).build();
}

export function openDraft(event: AddOnEvent): ComposeResponse {
  const draft = attempt(() => GmailApp.getDraft(readEvent(event).parameters.draftId ?? ''));
  // A compose action can answer with nothing but a draft, so Gmail shows this as an error.
  if (!draft.ok)
    throw new MailroomError('not-found', 'The draft could not be opened. If it is still there, open it in the thread.');
  return CardService.newComposeActionResponseBuilder().setGmailDraft(draft.value).build();
}

function navigationTo({ card, place }: Response): GoogleAppsScript.Card_Service.Navigation {
  const navigation = CardService.newNavigation();
  if (place === 'over') return navigation.pushCard(card);
  return (place === 'alone' ? navigation.popToRoot() : navigation).updateCard(card);
}

/** When a handler throws, the card stays as it is, with all that was typed into it. */
export function pressButton(desk: SidebarActions, event: AddOnEvent): ButtonResponse {
  const request = receive(desk, event);
  const handled = attempt(() => HANDLERS[request.parameters.command as Command](desk, request));
  const builder = CardService.newActionResponseBuilder();
  if (handled.ok) builder.setNavigation(navigationTo(handled.value));
  if (handled.ok && handled.value.outcome?.ok) builder.setStateChanged(true);
  const toast = handled.ok ? handled.value.outcome?.text : handled.error.message;
  if (toast) builder.setNotification(CardService.newNotification().setText(clip(toast, TOAST_CHARS)));
  return builder.build();
}
