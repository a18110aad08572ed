import { type Ask, findAsks } from './asks';
import type { Address, Message, Owner } from './message';
import { ownSentences } from './own-words';
import { addressedAs, othersNamedIn } from './owner';
import { greetedIn } from './phrases';
import { isForwardSubject, isReplySubject } from './subject';
import { fold, wordsOf } from './text';

/** Whom a sentence speaks to, when it says so. */
type Addressee = 'owner' | 'someone-else' | undefined;

/** "Ben, could you", "Ana and Ben: please", "@Ben", "could you, Ben?" */
const VOCATIVES = [
  /^(\p{L}+(?:(?: and | und | et | y | ?[&/,] ?| )\p{L}+){0,2}?) ?(?:[,:、]|[-–—] |--|$)/u,
  /(?:^| )@(\p{L}+)/u,
  /^(\p{L}+) (?:can|could|would|will|do|please|pls)\b/u,
  /, (\p{L}+) ?\?$/u,
];

const GROUP_GREETING =
  /\b(?:all|everyone|everybody|team|folks|both|guys|there|colleagues|friends|sir|madam|again|zusammen|alle|damen|tous|todos|equipo|equipe|tutti|allemaal)\b|皆|各位|みな|大家/;

const EVERYONE = /\b(?:(?:every|any)(?:one|body)|(?:all|any|each) of you|ihr alle|vous tous|alguien)\b|皆さん|どなたか/;

function namesOf({ name, email }: Address): string[] {
  return wordsOf(fold(`${name} ${email.split('@')[0]}`)).filter((word) => word.length > 1);
}

/** Chinese and Japanese names have no space to mark their end. */
function mentions(words: string, names: string[]): boolean {
  const isUnspaced = (name: string): boolean => /[\u3040-\u9fff]/.test(name);
  return names.some((name) => (isUnspaced(name) ? words.includes(name.slice(0, 2)) : wordsOf(words).includes(name)));
}

/** Tells whom a sentence of this message is put to: the person it names, or else the one greeted at the top. */
function addresseesIn(message: Message, owner: Owner): (sentence: string) => Addressee {
  const ownNames = [owner, ...owner.identities].flatMap(namesOf);
  const otherNames = othersNamedIn(message, owner).flatMap(namesOf);

  const named = (sentence: string): Addressee => {
    const folded = fold(sentence.slice(0, 300));
    const words = [greetedIn(sentence), ...VOCATIVES.map((pattern) => pattern.exec(folded)?.[1])].join(' ');
    if (mentions(words, ownNames)) return 'owner';
    return mentions(words, otherNames) && !GROUP_GREETING.test(words) ? 'someone-else' : undefined;
  };
  const sentences = ownSentences(message.text);
  const addressees = new Map<string, Addressee>();
  const greeted = named(sentences[0] ?? '');
  let current = greeted;
  for (const sentence of sentences) {
    const addressee = named(sentence);
    // Once the owner is spoken to, what follows is theirs too; an aside to someone else is taken to end at once.
    if (addressee) current = addressee === 'owner' ? addressee : greeted;
    const meant = addressee ?? current;
    addressees.set(sentence, meant === 'someone-else' && EVERYONE.test(fold(sentence)) ? undefined : meant);
  }
  return (sentence) => (addressees.has(sentence) ? addressees.get(sentence) : greeted);
}

/** A question in the subject counts when it is new, not when a reply merely repeats it. */
export function asksIn({ subject, text }: Message): Ask[] {
  const isNewSubject = !isReplySubject(subject) && !isForwardSubject(subject);
  return [...findAsks(text), ...(isNewSubject ? findAsks(subject) : [])];
}

/** What the message asks of the owner. `takesUnnamed` says whether what it asks of nobody by name is theirs too. */
export function asksOfOwner(
  message: Message,
  owner: Owner,
  takesUnnamed: boolean = addressedAs(message, owner) !== 'cc',
): Ask[] {
  const addresseeOf = addresseesIn(message, owner);
  return asksIn(message).filter(({ sentence }) => (addresseeOf(sentence) ?? (takesUnnamed && 'owner')) === 'owner');
}

/** Whether the text has this person's name in it. */
export function namesPerson(text: string, person: Address): boolean {
  return mentions(fold(text), namesOf(person));
}
