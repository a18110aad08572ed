// Whether a mailing is proven to come from its sender, and how it says that a reader can leave (RFC 2369).

import { areAligned, domainOf } from './addresses';
import { ownMailHeaders } from './compose';
import type { Message, Owner } from './message';
import { isWritable, mimeMessage, textBody } from './mime';
import { ownAddressesIn } from './owner';
import { clip } from './text';

interface UnsubscribeMail {
  to: string;
  subject: string;
  body: string;
}

/** At least one of the two. */
export interface UnsubscribeOffer {
  page?: { url: string; host: string };
  mail?: UnsubscribeMail;
}

/** Only a plain name: a user, a port, an IP address or a look-alike script would hide where the link leads. */
const PAGE = /^https:\/\/((?:(?!xn--)[a-z\d-]+\.)+[a-z]{2,})(?:[/?#][!-~]*)?$/i;
const MAILTO = /^mailto:([^?]+)(?:\?(.*))?$/i;
const ONE_ADDRESS = /^[^\s@,;<>"]+@((?:[a-z\d-]+\.)+[a-z]{2,})$/i;
const LONGEST_URL = 2000;
const LONGEST_TEXT = 300;

/**
 * Gmail puts its own results above any that the sender wrote, and only the first header is read. Comments and quoted
 * strings repeat the sender's words, so they are dropped.
 */
function isAuthenticated({ headers, from }: Message): boolean {
  const [server, ...results] = (headers['authentication-results'] ?? '')
    .toLowerCase()
    .replace(/"(?:[^"\\]|\\.)*"|\((?:[^()]|\([^()]*\))*\)/g, '')
    .split(';')
    .map((each) => each.trim());
  if (server !== 'mx.google.com' || results.some((result) => result.startsWith('dmarc=fail'))) return false;
  return results.some((result) => {
    const [, signer] = /\bheader\.(?:from|d|i)=(\S+)/.exec(result) ?? [];
    const isAligned = signer !== undefined && areAligned(domainOf(signer), domainOf(from.email));
    return /^dmarc=pass\b/.test(result) ? isAligned || signer === undefined : /^dkim=pass\b/.test(result) && isAligned;
  });
}

/** A name such as "service@bank.example" in front of an address somewhere else. */
function posesAsAnother({ from }: Message): boolean {
  const [, named] = /\S@((?:[a-z\d-]+\.)+[a-z]{2,})/i.exec(from.name) ?? [];
  const domain = domainOf(from.email);
  return /(?:^|\.)xn--|[^!-~]/.test(domain) || (named !== undefined && !areAligned(named.toLowerCase(), domain));
}

/** Anyone can add a header that the signature leaves out, and send the signed mail on. */
function isLeftUnsigned({ headers }: Message): boolean {
  const [, signed] = /(?:^|;)h=([^;]*)/.exec((headers['dkim-signature'] ?? '').replace(/\s/g, '')) ?? [];
  return signed !== undefined && !signed.toLowerCase().split(':').includes('list-unsubscribe');
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The sender chooses these words, so further recipients and other headers are ignored. */
function readMailto(link: string): UnsubscribeMail | undefined {
  const [, address = '', query = ''] = MAILTO.exec(link) ?? [];
  const to = decoded(address);
  const field = (name: string): string => {
    const pair = query.split('&').find((each) => each.toLowerCase().startsWith(`${name}=`)) ?? '';
    return clip(decoded(pair.slice(name.length + 1)).trim(), LONGEST_TEXT) || 'unsubscribe';
  };
  return ONE_ADDRESS.test(to) && isWritable(to) ? { to, subject: field('subject'), body: field('body') } : undefined;
}

/** Unsubscribing tells the sender that the address is read, so it is refused wherever the sender is in doubt. */
export function unsubscribeOffer(message: Message): UnsubscribeOffer | { refusal: string } {
  const header = message.headers['list-unsubscribe'];
  if (!header) return { refusal: 'Its mail names no way to unsubscribe.' };
  if (message.labels.includes('SPAM') || posesAsAnother(message)) return { refusal: 'Its mail looks suspicious.' };
  if (!isAuthenticated(message)) return { refusal: 'Gmail could not verify who sent its mail.' };

  const isTrusted = (host: string): boolean =>
    !isLeftUnsigned(message) || areAligned(host, domainOf(message.from.email));
  const links = [...header.matchAll(/<([^<>]+)>/g)].map(([, link = '']) => link.replace(/\s/g, ''));
  const page = links
    .map((url) => ({ url, host: PAGE.exec(url)?.[1]?.toLowerCase() ?? '' }))
    .find(({ url, host }) => host !== '' && url.length <= LONGEST_URL && isTrusted(host));
  const mail = links.map(readMailto).find((each) => each && isTrusted(domainOf(each.to)));
  return page || mail ? { page, mail } : { refusal: 'Its mail names no safe way to unsubscribe.' };
}

/** As raw MIME, from the address that is on the list. Our header keeps follow-ups from waiting for an answer. */
export function composeUnsubscribe({ to, subject, body }: UnsubscribeMail, mailing: Message, owner: Owner): string {
  const [email = owner.email] = ownAddressesIn(mailing, owner);
  const headers = ownMailHeaders({ name: '', email }, [{ name: '', email: to }], subject, 'unsubscribe');
  return mimeMessage(headers, textBody(body));
}
