const REPLY = 're|aw|antw|sv|ref|rif|r|res|odp|ynt|atb|vá|απ|отв|ответ|השב|رد|回复|回覆|答复|返信|답장|회신';
const FORWARD = 'fwd?|wg|tr|rv|enc|i|vb|vl|pd|doorst|ilt|İlt|továbbítás|πρθ|пересл|הועבר|转发|轉寄|転送|전달';
const COUNT_AND_COLON = String.raw`(?: ?[[(]\d+[\])])? ?[:：]\s*`;
const LIST_TAG = String.raw`(?:\[[^\]]{1,40}\] ?){0,2}`;

const IS_REPLY = new RegExp(`^${LIST_TAG}(?:${REPLY})${COUNT_AND_COLON}`, 'i');
const IS_FORWARD = new RegExp(String.raw`^${LIST_TAG}\[?(?:${FORWARD})${COUNT_AND_COLON}|\(fwd\)$`, 'i');
const UP_TO_LAST_RE = new RegExp(`^(?:(?:${REPLY})${COUNT_AND_COLON}){0,50}re${COUNT_AND_COLON}`, 'i');

export function isReplySubject(subject: string): boolean {
  return IS_REPLY.test(subject);
}

export function isForwardSubject(subject: string): boolean {
  return IS_FORWARD.test(subject);
}

/** Neither a reply nor a forward, so it is the sender's own. */
export function isNewSubject(subject: string): boolean {
  return !isReplySubject(subject) && !isForwardSubject(subject);
}

/** Gmail threads a draft only if the subjects match, so what follows the last "Re:" stays as it is, even "AW:". */
export function replySubject(subject: string): string {
  return `Re: ${subject.trim().replace(UP_TO_LAST_RE, '')}`.trimEnd();
}

export function forwardSubject(subject: string): string {
  return `Fwd: ${subject.replace(/^fwd?: ?/i, '')}`.trimEnd();
}
