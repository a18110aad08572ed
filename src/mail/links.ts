/** `authuser` opens the right mailbox when the browser is signed in to several. */
export function threadLink(ownerEmail: string, threadId: string): string {
  return `https://mail.google.com/mail/u/?authuser=${encodeURIComponent(ownerEmail)}#all/${encodeURIComponent(threadId)}`;
}
