import { ABSENCE, AUTO_REPLY, BOUNCE, INVITATION } from './automated-subjects';
import type { Message } from './message';

export type Automation = 'bounce' | 'auto-reply' | 'invitation' | 'newsletter' | 'notification' | 'discussion-list';

const NO_REPLY_PHRASES = [
  'no reply',
  'no replies',
  'no response',
  'do not reply',
  'do not respond',
  'dont reply',
  'ne pas repondre',
  'no responder',
  'nao responda',
  'nao responder',
  'non rispondere',
  'nicht antworten',
  'keine antwort',
  'niet beantwoorden',
  'mailer daemon',
];
const NO_REPLY = new RegExp(`(?:^|[^a-z])(?:${NO_REPLY_PHRASES.join('|').replace(/ /g, '[._-]?')})(?:$|[^a-z])`);
const BOUNCE_MAILBOX = /^bounces?(?:$|\+)|-bounces(?:$|\+)/;
const ROBOT_MAILBOX = /^(?:notifications?|notify|alerts?|automated|mailer|cron|daemon|postmaster)[@+]/;
const DISCUSSION_HEADERS = ['x-google-group-id', 'mailing-list', 'x-mailman-version', 'x-beenthere'];
const CAMPAIGN_HEADERS = ['x-campaign', 'x-campaignid', 'x-campaign-id', 'x-mailchimp-campaign'];

/** What kind of machine sent the message, or passed it on. Undefined means that a person wrote it. */
export function automationOf(message: Message): Automation | undefined {
  if (isBounce(message)) return 'bounce';
  if (isAutoReply(message)) return 'auto-reply';
  if (isInvitation(message)) return 'invitation';
  if (isDiscussion(message)) return 'discussion-list';
  if (isNewsletter(message)) return 'newsletter';
  return isNotification(message) ? 'notification' : undefined;
}

export function listIdOf(message: Message): string | undefined {
  const listId = header(message, 'list-id');
  return (/<([^<>]+)>/.exec(listId)?.[1] ?? listId).trim() || undefined;
}

export function takesNoReplies(email: string): boolean {
  const [local = '', domain = ''] = email.toLowerCase().split('@');
  const subdomains = domain.split('.').slice(0, -2).join('.');
  return NO_REPLY.test(local) || BOUNCE_MAILBOX.test(local) || NO_REPLY.test(subdomains);
}

/** Only the outermost type counts: a person may attach a bounce and ask about it. */
function isBounce(message: Message): boolean {
  const { from, partTypes, subject } = message;
  const isReport = partTypes[0] === 'multipart/report' && partTypes.some((type) => type.endsWith('delivery-status'));
  return (
    isReport ||
    /report-type="?delivery-status/.test(header(message, 'content-type')) ||
    'x-failed-recipients' in message.headers ||
    /^mail(?:er)?[._-]?daemon(?:@|$)/i.test(from.email || from.name) ||
    (from.email.startsWith('postmaster@') && (header(message, 'return-path') === '<>' || /deliver/i.test(subject))) ||
    (BOUNCE.test(subject) && !isSomeonesQuestion(message))
  );
}

function isAutoReply(message: Message): boolean {
  return (
    header(message, 'auto-submitted').startsWith('auto-replied') ||
    header(message, 'precedence') === 'auto_reply' ||
    ['x-autoreply', 'x-autorespond'].some((name) => name in message.headers && header(message, name) !== 'no') ||
    /report-type="?disposition-notification/.test(header(message, 'content-type')) ||
    AUTO_REPLY.test(message.subject) ||
    (ABSENCE.test(message.subject) && !isSomeonesQuestion(message))
  );
}

/** People also write "Out of office" or "Undeliverable: parcel" over a mail of their own; a notice asks nothing. */
function isSomeonesQuestion(message: Message): boolean {
  return !isAutoSubmitted(message) && !isNotification(message) && /\?(?![\w=])|？/.test(message.text);
}

/** A calendar sends the event as a body of the message; a person attaches it as a file. */
function isInvitation(message: Message): boolean {
  const events = message.partTypes.filter((type) => type === 'text/calendar').length;
  const files = message.attachments.filter(({ mimeType }) => mimeType === 'text/calendar').length;
  const hasEvent = events > 0 || message.partTypes.includes('application/ics');
  return (
    events > files ||
    (hasEvent && INVITATION.test(message.subject)) ||
    header(message, 'content-class').includes('calendarmessage') ||
    header(message, 'sender').includes('calendar-notification@google.com')
  );
}

/** Lists carry a newsletter's headers too. The difference is that their readers can write back. */
function isDiscussion(message: Message): boolean {
  const listPost = header(message, 'list-post');
  if (listPost.startsWith('no') || isCampaign(message) || !reachesSomeone(message)) return false;
  const isBulk = header(message, 'precedence') === 'bulk';
  const isList = 'list-id' in message.headers || 'list-unsubscribe' in message.headers;
  return (
    listPost !== '' ||
    header(message, 'precedence') === 'list' ||
    DISCUSSION_HEADERS.some((name) => name in message.headers) ||
    (isList && 'in-reply-to' in message.headers) ||
    (isList && !isBulk && !('list-unsubscribe' in message.headers))
  );
}

function isNewsletter(message: Message): boolean {
  if (isCampaign(message) || 'list-unsubscribe' in message.headers || 'list-id' in message.headers) return true;
  return (
    /^(?:bulk|list)$/.test(header(message, 'precedence')) && !isAutoSubmitted(message) && !speaksForPerson(message)
  );
}

function isNotification(message: Message): boolean {
  if (speaksForPerson(message)) return false;
  const { email } = message.from;
  return isAutoSubmitted(message) || takesNoReplies(email) || ROBOT_MAILBOX.test(email);
}

/** A contact form mails what someone typed, and names them in Reply-To. */
function speaksForPerson({ from, replyTo }: Message): boolean {
  return replyTo.some(({ email }) => email !== from.email && !takesNoReplies(email) && !ROBOT_MAILBOX.test(email));
}

function reachesSomeone({ from, replyTo }: Message): boolean {
  return [from, ...replyTo].some(({ email }) => !takesNoReplies(email));
}

function isCampaign(message: Message): boolean {
  return CAMPAIGN_HEADERS.some((name) => name in message.headers);
}

function isAutoSubmitted(message: Message): boolean {
  return header(message, 'auto-submitted').startsWith('auto-');
}

function header(message: Message, name: string): string {
  return (message.headers[name] ?? '').trim().toLowerCase();
}
