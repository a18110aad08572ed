import { ApiError, invalidArgument } from '../errors';

export interface Label {
  id: string;
  name: string;
  type: 'system' | 'user';
  labelListVisibility?: string;
  messageListVisibility?: string;
  color?: { textColor?: string; backgroundColor?: string };
}

const CATEGORIES = ['PERSONAL', 'SOCIAL', 'PROMOTIONS', 'UPDATES', 'FORUMS'].map((name) => `CATEGORY_${name}`);
const SYSTEM_IDS = ['CHAT', 'SENT', 'INBOX', 'IMPORTANT', 'TRASH', 'DRAFT', 'SPAM', 'STARRED', 'UNREAD', ...CATEGORIES];
const RESERVED_NAMES = /^(inbox|spam|trash|sent|drafts?|starred|important|unread|chats?)$/i;
const MAX_NAME_LENGTH = 225;

/** Gmail tells names apart neither by case nor by slash, hyphen and space. */
const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[/\s-]/g, '-');

export class Labels {
  private readonly byId = new Map<string, Label>(SYSTEM_IDS.map((id) => [id, { id, name: id, type: 'system' }]));
  private readonly byKey = new Map([...this.byId.values()].map((label) => [keyOf(label.name), label]));
  private created = 0;

  all(): Label[] {
    return [...this.byId.values()];
  }

  withId(id: string): Label | undefined {
    return this.byId.get(id);
  }

  named(name: string): Label | undefined {
    return this.byKey.get(keyOf(name));
  }

  create(name: string, looks: Omit<Label, 'id' | 'name' | 'type'> = {}): Label {
    if (!name.trim() || name.length > MAX_NAME_LENGTH || RESERVED_NAMES.test(name.trim())) {
      throw invalidArgument('Invalid label name');
    }
    if (this.named(name)) throw new ApiError(409, 'aborted', 'Label name exists or conflicts');
    const label: Label = { ...looks, id: `Label_${++this.created}`, name: name.trim(), type: 'user' };
    this.byId.set(label.id, label);
    this.byKey.set(keyOf(name), label);
    return label;
  }

  ensure(name: string): Label {
    return this.named(name) ?? this.create(name);
  }

  delete(label: Label): void {
    this.byId.delete(label.id);
    this.byKey.delete(keyOf(label.name));
  }
}
