// What Gmail sends to the add-on, and the forms in which it takes an answer.
import { attempt, MailroomError, orElse } from '../core/errors';
import { clip } from '../mail/text';
import { type DrawnCard, withoutTags } from './draw';

/** The part of Gmail's event that Mailroom reads. */
export interface AddOnEvent {
  commonEventObject?: {
    timeZone?: { id?: string };
    parameters?: Record<string, string>;
    formInputs?: Record<string, { stringInputs?: { value?: string[] } }>;
  };
  gmail?: { messageId?: string; threadId?: string; accessToken?: string };
}

/** By field name. Gmail leaves out a field that is empty, and a switch that is off. */
export type Form = Record<string, string | undefined>;

/** The message that is open in Gmail. Its thread's id is known only when Gmail gave it in a form that converts. */
export interface OpenMessage {
  messageId: string;
  threadId: string | undefined;
}

export interface Request {
  message: OpenMessage | undefined;
  timeZone: string | undefined;
  parameters: Record<string, string | undefined>;
  form: Form;
}

/** Add-ons get `msg-f:` and a decimal where the API has hexadecimal. An id with `-a:` holds no such number. */
function apiId(id: string): string | undefined {
  const decimal = /^(?:msg|thread)-f:(\d+)$/.exec(id)?.[1];
  if (decimal) return BigInt(decimal).toString(16);
  return /^[\da-f]+$/.test(id) ? id : undefined;
}

/** Mail that the owner wrote has an `-a:` id, which the REST API refuses. Only GmailApp can say what it stands for. */
function openMessage({
  messageId: given,
  threadId: givenThread = '',
  accessToken,
}: NonNullable<AddOnEvent['gmail']>): OpenMessage | undefined {
  if (!given) return undefined;
  const [messageId, threadId] = [apiId(given), apiId(givenThread)];
  if (messageId) return { messageId, threadId };
  const found = orElse<Partial<OpenMessage>>({ threadId }, () => {
    if (accessToken) GmailApp.setCurrentMessageAccessToken(accessToken);
    const message = GmailApp.getMessageById(given);
    return { messageId: apiId(message.getId()), threadId: threadId ?? apiId(message.getThread().getId()) };
  });

  // A thread's id is also that of its first message, which will do for a card about the thread.
  const known = found.messageId ?? found.threadId;
  return known === undefined ? undefined : { messageId: known, threadId: found.threadId };
}

export function readEvent({ commonEventObject: common, gmail }: AddOnEvent = {}): Request {
  const inputs = Object.entries(common?.formInputs ?? {});
  return {
    message: gmail && openMessage(gmail),
    timeZone: common?.timeZone?.id,
    parameters: common?.parameters ?? {},
    form: Object.fromEntries(inputs.map(([name, input]) => [name, input.stringInputs?.value?.[0]])),
  };
}

export type ButtonResponse = GoogleAppsScript.Card_Service.ActionResponse;
export type MenuResponse = GoogleAppsScript.Card_Service.UniversalActionResponse;
export type ComposeResponse = GoogleAppsScript.Card_Service.ComposeActionResponse;

/** Over the card that is showing, in its place, or in place of all that are open. */
export type Position = 'over' | 'instead' | 'alone';

const TOAST_CHARS = 300;

function navigationTo(card: DrawnCard, position: Position): GoogleAppsScript.Card_Service.Navigation {
  const navigation = CardService.newNavigation();
  if (position === 'over') return navigation.pushCard(card);
  return (position === 'alone' ? navigation.popToRoot() : navigation).updateCard(card);
}

/** Without a `card`, the one that is showing stays as it is, with all that was typed into it. */
export function buttonResponse(answer: {
  card?: DrawnCard;
  position?: Position;
  message?: string;
  problem?: string;
}): ButtonResponse {
  const { card, position = 'over', message, problem } = answer;
  const builder = CardService.newActionResponseBuilder();
  if (card) builder.setNavigation(navigationTo(card, position));
  if (message && !problem) builder.setStateChanged(true);
  const toast = problem ?? message;
  if (toast) builder.setNotification(CardService.newNotification().setText(clip(withoutTags(toast), TOAST_CHARS)));
  return builder.build();
}

export function menuResponse(card: DrawnCard): MenuResponse {
  return CardService.newUniversalActionResponseBuilder().displayAddOnCards([card]).build();
}

export function openDraft(event: AddOnEvent): ComposeResponse {
  const draft = attempt(() => GmailApp.getDraft(readEvent(event).parameters.draftId ?? ''));
  // A compose action can answer with nothing but a draft, so Gmail shows this as an error.
  if (!draft.ok)
    throw new MailroomError('not-found', 'The draft could not be opened. If it is still there, open it in the thread.');
  return CardService.newComposeActionResponseBuilder().setGmailDraft(draft.value).build();
}
