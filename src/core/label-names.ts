const MAX_LENGTH = 225;

const RESERVED =
  /^(inbox|spam|trash|bin|sent|sent mail|drafts?|starred|important|unread|chats?|all mail|outbox|snoozed|scheduled|muted|category_\w+|\^.*)$/;

/** Gmail takes two names for one label when they differ only in case, or in slash, hyphen and space. */
export function labelKey(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/[\s/-]+/g, ' ');
}

/** Why Gmail would refuse this label or one of its parents, as a sentence that ends with the cure. */
export function labelNameProblem(name: string): string | undefined {
  const segments = name.split('/').map((segment) => segment.trim());
  const [top = ''] = segments;
  if (name.length > MAX_LENGTH) {
    return `The label "${name.slice(0, 40)}…" has ${name.length} characters; Gmail allows ${MAX_LENGTH}.`;
  }
  if (segments.includes('')) return `The label "${name}" has an empty part; write it as Name or Parent/Name.`;
  if (/\p{Cc}/u.test(name)) return `The label ${JSON.stringify(name)} has a control character; write it on one line.`;
  if (RESERVED.test(labelKey(top))) return `The label name "${top}" is reserved by Gmail; choose another.`;
  return undefined;
}
