// Mail clients turn whatever looks like an address into a link, and no link may come from a model's words.

import { lazy } from './lists';
import type { Message } from './message';
import { linkTargets } from './text';

// esbuild evaluates a module on its first require(), so a run that checks no text does not pay for the list.
declare function require(name: 'tlds'): string[];

/** Chinese and Japanese put no space between a link and the words around it. */
const UNSPACED = String.raw`\u3000-\u30ff\u3400-\u9fff\uff00-\uffef`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
const IN_LINK = String.raw`[^\s<>"“”«»\[\]${UNSPACED}]`;
const END_OF_LINK = `(?![.,;:!?)'’*_|…])${IN_LINK}`;
const REST = `${IN_LINK}{0,2000}${END_OF_LINK}`;
const LABEL = `${LETTER}(?:${LETTER}|-){0,62}`;
const DOT = '(?:[.]|[。．｡](?=(?:com|net|org)(?![a-z])))';

const WITH_SCHEME = String.raw`(?:(?<![a-z])[a-z]{2,20}:\/\/|https?:\/\/|(?<![a-z])(?:mailto|tel|sms|javascript):|(?<![a-z\d])www\.)(?:\[[\da-f:.]{2,45}\](?:${REST})?|[${UNSPACED}]{0,63}${REST})`;
const MAILBOX = String.raw`(?<!${LETTER})${LETTER}(?:${LETTER}|[_.+'=%-]){0,63}@|(?<=[^\s(（])@`;
const HOST = String.raw`(?:(?<!${LETTER})${LABEL}|[\u3040-\u30ff\u3400-\u9fff])(?:${DOT}${LABEL}){1,40}`;
const AFTER_HOST = String.raw`(?::\d{1,5})?(?:[/?#]${REST}|\/)?`;

const IP_ADDRESS = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.|$)){4}$/;
/** "M.Sc" and "B.Ed" are degrees, whatever the list of endings says. */
const DEGREE = /^[A-Z]\.[A-Z][a-z]$/;
const RESERVED_ENDINGS = ['example', 'test', 'invalid', 'localhost', 'local', 'internal', 'onion'];
/** These would hide a link from the check, and yet be dropped by a browser. */
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;
/** Emoji, Persian and Indian scripts need their joiners and direction marks, so these go only where a link could be. */
const IN_HOST = String.raw`[!-~\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}．]`;
const HIDDEN = String.raw`[\p{Cf}\u034f\ufe00-\ufe0f]`;
const HIDDEN_IN_LINK = new RegExp(
  `(?<=${IN_HOST})${HIDDEN}+(?=${IN_HOST})|(?<!${HIDDEN})${HIDDEN}+(?=[.][a-z])`,
  'giu',
);
/** A browser reads full-width and circled letters as plain ones. */
const WIDE_WORD = /[\w.:/@+０-９Ａ-Ｚａ-ｚⒶ-ⓩ．／＠＋＿－-]+/g;
/** A link, then Chinese or Japanese that touches its end, which a mail client may take for more of the link. */
const LINK_WITH_TAIL =
  /((?:https?:\/\/|www\.|(?<![a-z\d.-])[a-z\d.-]{1,250}\.[a-z]{2,20}\/)[!#-'*-;=?-Z_a-z~]{0,2000})((?=\p{L})[\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f](?:(?!https?:)[\p{L}\p{N}_/=&%-]){0,2000})(?=([、。，！？；：）」,.!?]?))/giu;
const PARTICLE = /^[\u3040-\u309f]/;
const GAP_OR_MARKDOWN = /(?<!\/\/)\[([^[\]\n]{0,300})\](?:\(([^()\s]{1,2000})\))?/g;
const WORD_JOINER = '\u2060';

interface Link {
  text: string;
  /** Without a scheme or "www", it may be no more than a name, as in "Booking.com". */
  isBare: boolean;
  /** Its site, its page and the whole link, each in a form that is the same for every spelling. */
  targets: string[];
}

const linkPattern = lazy(() => new RegExp(`(${WITH_SCHEME})|(${MAILBOX})?(${HOST})(${AFTER_HOST})`, 'giu'));
const endings = lazy(() => new Set([...require('tlds'), ...RESERVED_ENDINGS]));

/** Any part may be the ending, since a client still makes a link of the start of "shop.com.Thanks" or "shop.com-sale". */
function isHost(name: string, hasPath: boolean): boolean {
  if (IP_ADDRESS.test(name)) return true;
  const [, ...parts] = name.normalize('NFKC').toLowerCase().split(/[.。]/);
  const isEnding = (part: string): boolean => part.startsWith('xn--') || endings().has(part.replace(/-.*/, ''));
  return parts.some(isEnding) && (hasPath || !DEGREE.test(name));
}

const targetsOf = (link: string): string[] => linkTargets(link.replace(/^mailto:/i, ''));

function replaceLinks(text: string, replace: (link: Link) => string): string {
  return text.replace(linkPattern(), (whole, withScheme?: string, _mailbox?: string, host = '', after = '') => {
    if (withScheme) return replace({ text: whole, isBare: false, targets: targetsOf(whole) });
    if (!isHost(host, after !== '')) return whole;
    // An email address counts as its domain. A draft's receipts flag one that no source has.
    return replace({ text: whole, isBare: after.length < 2, targets: targetsOf(host + after) });
  });
}

/** The text with its links spelled as a browser would read them. */
function normalizeLinks(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .replace(HIDDEN_IN_LINK, '')
    .replace(WIDE_WORD, (word) => {
      const plain = word.normalize('NFKC');
      return plain !== word && /[０-９Ａ-Ｚａ-ｚⒶ-ⓩ＠]/.test(word) && replaceLinks(plain, () => '') !== plain
        ? plain
        : word;
    });
}

/** The rest of a sentence is separated from the link by a space. Any other tail is made part of the link, to be checked. */
function withoutTails(text: string, sources: string[], isKnown: (link: Link) => boolean): string {
  return text.replace(LINK_WITH_TAIL, (whole, link: string, tail: string, punctuation: string) => {
    const becomesGap = replaceLinks(link, (each) => (isKnown(each) ? each.text : '')) !== link;
    if (becomesGap || sources.some((source) => source.includes(whole))) return whole;
    return punctuation || PARTICLE.test(tail) ? `${link} ${tail}` : link + encodeURI(tail);
  });
}

/** A link may be shortened to its page or its site. Nothing may be added, as that could carry a secret away. */
function knownFrom(sources: string[]): (link: Link) => boolean {
  const known = lazy(() => {
    const found: string[] = [];
    replaceLinks(normalizeLinks(sources.join('\n')), ({ text, targets }) => {
      // A mailto: link vouches for its address and that address's domain.
      found.push(
        ...targets,
        ...targets.map((target) => (/^mailto:/i.test(text) ? target.replace(/^[^@]*@/, '') : target)),
      );
      return text;
    });
    return new Set(found);
  });
  return ({ targets }) => targets.every((target) => known().has(target));
}

/** Wherever a message may hold a link, or a name that looks like one. */
export function textsOf({ from, replyTo, to, cc, subject, text, attachments, links = [] }: Message): string[] {
  const people = [from, ...replyTo, ...to, ...cc].flatMap(({ name, email }) => [name, email]);
  const files = attachments.flatMap((file) => [file.filename, file.text ?? '']);
  return [subject, text, ...people, ...files, ...links.map(({ url }) => url)];
}

/** For a draft: each link that none of the sources holds becomes a gap for the owner to fill. */
export function withSourcedLinks(body: string, sources: string[]): string {
  const isKnown = knownFrom(sources);
  const invented: string[] = [];
  const gapFor = ({ text }: Link): string => {
    if (!invented.includes(text)) invented.push(text);
    // Gaps of one name are filled with one value.
    return text === invented[0] ? '[link]' : `[link ${invented.indexOf(text) + 1}]`;
  };
  const checked = (text: string): string => replaceLinks(text, (link) => (isKnown(link) ? link.text : gapFor(link)));
  const withPlainGaps = withoutTails(normalizeLinks(body), sources, isKnown).replace(
    GAP_OR_MARKDOWN,
    (whole, name: string, target?: string) => {
      if (target !== undefined) return checked(target) === target ? whole : `${name} ${target}`;
      return `[${replaceLinks(name, (link) => (isKnown(link) ? link.text : 'link'))}]`;
    },
  );
  return checked(withPlainGaps);
}

const asPlainName = ({ text }: Link): string => text.replace(/\./g, `${WORD_JOINER}.`);

/** For all other text: links are removed. A bare name that the mail uses stays, with a mark that keeps it plain. */
export function unlinked(text: string, mail: Message[] = []): string {
  const isKnown = knownFrom(mail.flatMap(textsOf));
  return replaceLinks(normalizeLinks(text), (link) => (link.isBare && isKnown(link) ? asPlainName(link) : '[link]'));
}

/** For text that may already have passed through `unlinked`: links are removed, and every bare name stays plain. */
export function withoutLiveLinks(text: string): string {
  return replaceLinks(normalizeLinks(text), (link) => (link.isBare ? asPlainName(link) : '[link]'));
}
