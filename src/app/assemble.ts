import { attachmentReader } from '../core/files/attachments';
import { documentReader } from '../core/files/drive-files';
import { createJournal, type Journal } from '../core/journal';
import { type Ledger, openLedger, STORAGE_PREFIX } from '../core/ledger';
import { lazy } from '../core/lists';
import type { Knowledge } from '../core/ports/knowledge';
import type { Mailbox, Quota } from '../core/ports/mailbox';
import type { Calendar, Clock, Converter, Log, Properties } from '../core/ports/platform';
import type { ThreadRecord } from '../core/records';
import { createRegistry, type Registry } from '../core/registry';
import type { Connections } from '../core/services';
import { coreSettings } from '../core/settings/core-settings';
import { type Settings, settingsFrom } from '../core/settings/setting';
import { localDate } from '../core/time';
import { createCalendar, createGoogleApi } from '../google/api';
import { createConverter } from '../google/convert';
import { createDrive } from '../google/drive';
import { createMailbox } from '../google/gmail/mailbox';
import { createMeter } from '../google/gmail/transport';
import { createHttp } from '../google/http';
import {
  decodeAs,
  executionLog,
  manifestTimeZone,
  scriptProperties,
  userCache,
  userProperties,
} from '../google/platform';
import { createKnowledge } from '../knowledge';
import { createModels, type Models } from '../models/client';
import { allAgents } from './folder-agents';
import { agents as installedAgents } from './installed';

/** Outside the ledger, as the sidebar notes it without taking the lock. */
export const SEEN_TIME_ZONE = `${STORAGE_PREFIX}time-zone`;
/** Outside the ledger, as it must be stored at once, before the next slow write to Drive. */
const STARTER_FOLDER = `${STORAGE_PREFIX}starter-folder`;

/** One execution's objects. Only this folder sees them all; everything else is handed the few that it needs. */
export interface App {
  properties: { script: Properties; user: Properties };
  settings: Settings;
  clock: Clock;
  log: Log;
  ledger: Ledger;
  journal: Journal;
  mailbox: Mailbox;
  quota: Quota;
  calendar: Calendar;
  converter: Converter;
  connections: Connections;
  models: Models;
  knowledge: Knowledge;
  timeZone(): string;
  /** Fixed at first use, so refresh the folder's agents before. */
  registry(): Registry;
}

export const todayIn = ({ clock, timeZone }: App): string => localDate(clock.now(), timeZone());

/**
 * Reads the two property stores, and makes no other request. Without the lock, nothing is ever saved.
 * `ownSettings` stands in for the user's stored ones, to try them before they are saved.
 */
export function assemble(clock: Clock, access: 'locked' | 'read-only', ownSettings?: Record<string, string>): App {
  const properties = { script: scriptProperties(), user: userProperties() };
  const settings = settingsFrom(ownSettings ?? properties.user.getAll(), properties.script.getAll());
  const timeZone = lazy(
    () => settings.get(coreSettings.timeZone) ?? properties.user.getAll()[SEEN_TIME_ZONE] ?? manifestTimeZone(),
  );
  const log = executionLog;

  const registry = lazy(() => createRegistry(allAgents(ledger), settings));
  const isWorthKeeping = ({ overruled, draft, labels }: ThreadRecord): boolean =>
    Boolean(overruled || draft?.draftId) ||
    registry().labels.some(({ name, pending }) => pending && labels.includes(name));
  const ledger: Ledger = openLedger(
    access === 'locked' ? properties.user : { ...properties.user, setAll: () => {} },
    isWorthKeeping,
  );

  const http = createHttp(clock);
  const api = createGoogleApi(http, clock);
  const cache = userCache();
  const calendar = createCalendar(api);
  const converter = createConverter(api, clock, properties.user, cache);
  const drive = createDrive(api, documentReader(converter, timeZone, decodeAs), decodeAs);
  const quota = createMeter(clock, ledger.slot('gmail-units'));
  const gmail = createMailbox({
    api,
    meter: quota,
    clock,
    settings,
    ledger,
    ourLabels: () => registry().labels,
    nameInUserFile: () => knowledge.ownerName(),
  });
  const withAttachments = attachmentReader({
    mailbox: gmail,
    converter,
    calendar,
    cache,
    clock,
    timeZone,
    decodeAs,
    isOn: () => settings.get(coreSettings.readAttachments),
    canWait: access === 'locked',
  });
  const mailbox: Mailbox = { ...gmail, withAttachments };
  const knowledge: Knowledge = createKnowledge({
    settings,
    clock,
    log,
    timeZone,
    drive,
    cache,
    starterFolderId: {
      get: () => properties.user.getAll()[STARTER_FOLDER],
      set: (id) => properties.user.setAll({ [STARTER_FOLDER]: id }),
    },
    owner: mailbox.owner,
    labels: () => registry().labels.map(({ name }) => name),
    builtIn: {
      agents: installedAgents,
      labels: installedAgents.flatMap(({ labels = [] }) => labels.map(({ name }) => name)),
    },
  });

  return {
    properties,
    settings,
    clock,
    log,
    ledger,
    mailbox,
    quota,
    knowledge,
    timeZone,
    registry,
    journal: createJournal(ledger, log, clock, timeZone),
    calendar,
    converter,
    connections: { settings, timeZone, http: { send: http.send }, google: api, drive },
    models: createModels({ settings, http, clock, timeZone, slot: ledger.slot('models'), persist: ledger.save }),
  };
}
