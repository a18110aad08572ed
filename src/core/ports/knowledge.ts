import type { AgentSettings } from '../settings/agent-settings';
import type { Schedule } from '../time';
import type { ServiceFinding } from './platform';

export interface Document {
  /** What the model and the owner know it by: "prices.md", or "prices.md › Shipping" for a passage. */
  name: string;
  /** Where it came from: a setting's name, a path in the Mailroom folder, a preset. */
  source: string;
  text: string;
}

export interface GlobalKnowledge {
  documents: Document[];
}

export interface AgentKnowledge {
  instructions?: Document;
  soul?: Document;
  /** Whole documents that fit the budget; the same for every email to one alias. */
  documents: Document[];
  /** Chosen for these emails, from global or own knowledge that did not fit. */
  passages: Document[];
  skills: Document[];
}

/** What knowledge is wanted for. */
export interface Topic {
  /** The subject and text of each email, or a look-up's query. */
  texts: string[];
  /** The owner's addresses that the mail was sent to. */
  aliases: string[];
}

/** Everything that the owner has written for one agent, with templates rendered. */
export interface Briefing {
  global: GlobalKnowledge;
  about(topic: Topic): AgentKnowledge;
  /** The best passages from all of this agent's and the global knowledge. */
  search(topic: Topic): Document[];
  heartbeat?: Document;
  /** The same with the owner's private documents. Only for a prompt whose answer nobody but the owner will read. */
  withPrivate(): Briefing;
  /** Whether it holds a private document. */
  isPrivate: boolean;
}

export const FOLDER_PERMISSIONS = [
  'label',
  'archive',
  'draft',
  'report',
  'record',
  'file',
  'notify',
  'task',
  'star',
  'read',
] as const;

export type FolderPermission = (typeof FOLDER_PERMISSIONS)[number];

/** A value that an agent takes from each mail, for its sheet or for the path of a file. */
export interface Column {
  name: string;
  /** Empty when the name says it all. */
  meaning: string;
}

/** What a path may say of a mail without any column. */
export const MAIL_VALUES = ['year', 'month', 'day', 'sender', 'domain'] as const;

export type MailValue = (typeof MAIL_VALUES)[number];

/** A piece of a folder's name: the owner's own text, or a value to fill in. */
export type PathPiece = string | { column: string } | { mail: MailValue };

/** The front matter of `agents/<id>/agent.md`. Plain JSON, so that the ledger can keep it. */
export interface AgentProfile {
  id: string;
  name?: string;
  model?: string;
  label?: string;
  when?: string;
  /** The sub-labels that it may add, by their full names: "Invoices/Paid". */
  labels: string[];
  may: FolderPermission[];
  schedule?: Schedule;
  columns?: Column[];
  /** The folders that attachments are filed under, outermost first. */
  path?: PathPiece[][];
}

export const PRESET_NAMES = ['founder', 'support', 'recruiter'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** An agent's ready-made instructions for each value of `PRESET`. They apply when the owner has written none. */
export type Presets = Partial<Record<PresetName, string>>;

/** The files that a new Mailroom folder has for an agent, by name, each with a hint for the owner or with nothing. */
export type StarterFiles = Record<string, string>;

/** The agents that are written in code, and their labels, which no folder agent may take. */
export interface BuiltIn {
  agents: { id: string; presets?: Presets; starterFiles?: StarterFiles }[];
  ids?: string[];
  labels: string[];
}

export interface BriefingRequest {
  id: string;
  name: string;
  settings: AgentSettings;
}

/** Nothing is fetched until it is asked for. Methods throw `knowledge` or `setting` for what the owner must fix. */
export interface Knowledge {
  brief(agent: BriefingRequest): Briefing;
  /** Every well-formed agent folder, and the ids and problems of the others. `fresh` does a `refresh` first. */
  profiles(fresh?: boolean): { profiles: AgentProfile[]; problems: ServiceFinding[]; broken: string[] };
  /** Reads every source afresh, and reports all that is unreadable, empty, skipped or clipped. Never throws. */
  check(agents: BriefingRequest[]): ServiceFinding[];
  /** Makes the next read see the owner's latest edits. */
  refresh(): void;
  /** `agents/<id>/memory.md`, or undefined when there is none. `fresh` bypasses the cache. */
  readMemory(agentId: string, fresh: boolean): string | undefined;
  /** Rereads the file, applies the edit and writes any change. False without a folder, or when Drive refuses the write. */
  editMemory(agentId: string, edit: (current: string) => string): boolean;
  /** Creates a Mailroom folder with starter files, and gives its link. */
  createStarterFolder(): string;
  /** Writes an agent's files into `agents/<id>`. False if that agent is there already, and is left as it is. */
  addAgent(id: string, files: Record<string, string>): boolean;
  /** The name that `user.md` gives. */
  ownerName(): string | undefined;
}
