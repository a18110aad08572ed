/** What agents say to the effects that reach beyond the mailbox, and what they can read back from them. */
import type { Message } from '../mail/message';
import type { AfterSuccess } from './effects';
import { secret } from './settings/kinds';
import type { Setting } from './settings/setting';

declare module './effects' {
  interface EffectKinds {
    record: RecordEffect;
    file: FileEffect;
    notify: NotifyEffect;
    task: TaskEffect;
    star: MarkEffect<'star'>;
    read: MarkEffect<'read'>;
  }
}

/** What `context.readBack(kind)` takes and gives. A module adds its own by declaration merging. */
export interface EffectReadings {
  /** The agent's own sheet, or undefined while it has none. */
  record(): SheetContent | undefined;
  /** The agent's tasks that the owner has ticked since that time, or else its open ones, until it says `done`. */
  task(since?: number): ListedTask[];
}

/** Text stays text, whatever it looks like. A date is `YYYY-MM-DD`. */
export type Cell = string | number | { date: string };

/** Adds one row to the agent's own sheet. Mailroom adds the mail's date, its sender, a link and the key. */
export interface RecordEffect {
  kind: 'record';
  threadId: string;
  original: Message;
  /** In the order of a new sheet's columns. A column that the sheet lacks is added. */
  cells: [column: string, value: Cell][];
  /** No row is added while one has this key. The default is the message's id, so number several rows of one mail. */
  key?: string;
  reason: string;
  afterwards?: AfterSuccess[];
}

export interface SheetContent {
  url: string;
  /** As the owner has them now, their own included. */
  columns: string[];
  /** By column, without empty cells. Dates are text. */
  rows: Record<string, string | number | boolean>[];
}

/** Saves a message's attachments in Drive, below the folder "Mailroom files". A thread's file is saved only once. */
export interface FileEffect {
  kind: 'file';
  threadId: string;
  original: Message;
  /** The folders, outermost first. Each is cleaned into one name, so none can add a level or climb out. */
  folders: string[];
  /** Replaces each file's own name, but not its extension. */
  name?: string;
  /** Nothing is saved while files with this short key are in Drive. The default is the message's id. */
  key?: string;
  reason: string;
  afterwards?: AfterSuccess[];
}

/**
 * Posts a short notice to `NOTIFY_URL`, with a link to its thread. It waits for working hours, shares a post with the
 * others that are ready, and is left out for a thread of the backlog.
 */
export interface NotifyEffect {
  kind: 'notify';
  threadId?: string;
  text: string;
  reason: string;
  afterwards?: AfterSuccess[];
}

export const notifyUrl: Setting<string | undefined> = {
  ...secret('NOTIFY_URL', 'The webhook for notices: Google Chat, Slack, Telegram, Discord, ntfy, Teams or your own.'),
  title: 'Webhook address',
  expects: "the webhook's whole address, from https:// on. Telegram's ends in /sendMessage?chat_id=NUMBER",
  parse: (text) => {
    const url = text.replace(/^<(.*)>$/, '$1').replace(/^(?![a-z]+:)/i, 'https://');
    const [, host, path = '/'] = /^https:\/\/((?:[a-z\d-]+\.)+[a-z][a-z\d-]+)(?::443)?(\/[!-~]*)?$/i.exec(url) ?? [];
    return host && `https://${host.toLowerCase()}${path}`;
  },
};

/** Adds a Google Task with a link to its thread, or completes it. It needs `mailroom deploy --with tasks`. */
export type TaskEffect = {
  kind: 'task';
  threadId: string;
  /** Tells several tasks of one thread apart. While one is open, asking again updates it, unless the owner edited it. */
  key?: string;
  reason: string;
  afterwards?: AfterSuccess[];
} & ({ title: string; due?: string; done?: false } | { done: true });

export interface ListedTask {
  threadId: string;
  /** Empty if the effect gave none. */
  key: string;
  /** When it was ticked or, if it is open, last changed. */
  at: number;
  due?: string;
}

export type TickedTask = ListedTask;

/** Stars a thread, or marks it as read. */
export interface MarkEffect<Kind extends 'star' | 'read'> {
  kind: Kind;
  threadId: string;
  reason: string;
  afterwards?: AfterSuccess[];
}
