import { categorizer } from '../../src/agents/categorizer/agent';
import { replyDrafter } from '../../src/agents/reply-drafter/agent';
import { summarizer } from '../../src/agents/summarizer/agent';
import { failure, MailroomError, success } from '../../src/core/errors';
import { agentSettings } from '../../src/core/settings/agent-settings';
import { settingsFrom } from '../../src/core/settings/setting';
import { createKnowledge } from '../../src/knowledge';

const ROOT = 'mailroom-folder';
export const DRAFTER = { id: 'reply-drafter', name: 'Reply drafter', settings: agentSettings('REPLY_DRAFTER') };
export const SORTER = { id: 'categorizer', name: 'Categorizer', settings: agentSettings('LABEL') };
export const mail = (text, ...aliases) => ({ texts: [text], aliases });

function fakeCache(clock) {
  const items = new Map();
  const cache = {
    items,
    calls: 0,
    getAll(keys) {
      cache.calls++;
      const live = keys.filter((key) => items.get(key)?.until > clock.now());
      return Object.fromEntries(live.map((key) => [key, items.get(key).value]));
    },
    putAll(values, seconds) {
      cache.calls++;
      for (const [key, value] of Object.entries<string>(values)) {
        if (Buffer.byteLength(value) > 100_000 || seconds > 21_600) throw new Error('Over the limits of the cache');
        items.set(key, { value, until: clock.now() + seconds * 1000 });
      }
    },
  };
  return cache;
}

/** A Drive whose Mailroom folder holds `files`, by path. A path that starts with / lies outside that folder. */
export function world(files = {}, properties = {}) {
  const nodes = new Map([[ROOT, { id: ROOT, name: 'Mailroom', kind: 'folder', version: '1', parents: [] }]]);
  const calls = [];
  const warnings = [];
  const faults = new Map();
  let now = Date.parse('2026-03-06T23:30:00Z');
  const clock = { now: () => now, timeLeft: () => 360_000 };
  const cache = fakeCache(clock);

  const child = (parent, name) => [...nodes.values()].find((n) => n.parents.includes(parent) && n.name === name);
  function add(parent, name, rest) {
    const node = { id: `drive-file-${nodes.size}`, name, version: '1', parents: [parent], ...rest };
    nodes.set(node.id, node);
    return node;
  }
  const at = (path) =>
    path
      .split('/')
      .filter(Boolean)
      .reduce((parent, name) => child(parent.id, name) ?? add(parent.id, name, { kind: 'folder' }), {
        id: path.startsWith('/') ? 'my-drive' : ROOT,
      });
  function put(path, content) {
    const node = at(path);
    const change = typeof content === 'string' ? { kind: 'text', text: content } : content;
    return Object.assign(node, change, { version: `${node.version}+` }).id;
  }
  const metadata = ({ id, name, kind, version, size }) => ({ id, name, kind, version, size });
  function answer(method, ids, value) {
    calls.push({ method, ids });
    return ids.map((id) => {
      const code = faults.get(id) ?? (nodes.has(id) ? undefined : 'not-found');
      return code ? failure(new MailroomError(code, `Drive says ${code}.`)) : success(value(nodes.get(id)));
    });
  }
  const drive = {
    describe: (ids) => answer('describe', ids, metadata),
    list: (ids) =>
      answer('list', ids, ({ id }) => [...nodes.values()].filter((n) => n.parents.includes(id)).map(metadata)),
    read: (wanted) =>
      answer(
        'read',
        wanted.map(({ id }) => id),
        ({ text }) => text,
      ),
    create: (files) =>
      files.map(({ parentId, name, kind, text }) => ({
        ok: true,
        value: add(parentId, name, { kind, text, ours: true }).id,
      })),
    createFolder: (name, parent) => add(parent, name, { kind: 'folder' }).id,
    createFile: (name, text, parent, kind) => add(parent, name, { kind, text, ours: true }).id,
    write({ id }, text) {
      calls.push({ method: 'write', ids: [id] });
      const node = nodes.get(id);
      if (!node.ours) throw new MailroomError('permission', 'Not created by this app.');
      Object.assign(node, { text, version: `${node.version}+` });
    },
  };
  for (const [path, content] of Object.entries(files)) put(path, content);
  const settings = { MAILROOM_FOLDER_URL: ROOT, ...properties };
  const identities = ['mia@example.com', 'sales@example.com'].map((email) => ({ email }));

  return {
    at,
    put,
    cache,
    calls,
    faults,
    settings,
    warnings,
    downloads: () => calls.filter(({ method }) => method === 'read').flatMap(({ ids }) => ids),
    wait(minutes) {
      now += minutes * 60_000;
    },
    /** Knowledge as a new execution sees it. */
    open() {
      calls.length = 0;
      return createKnowledge({
        starterFolderId: { get: () => undefined, set: () => {} },
        settings: settingsFrom(settings),
        drive,
        cache,
        clock,
        log: { warn: (line) => warnings.push(line) },
        owner: () => ({ name: 'Mia Roth', email: 'mia@example.com', identities }),
        timeZone: () => 'Europe/Berlin',
        labels: () => ['reply_needed', 'todo'],
        builtIn: { agents: [categorizer, replyDrafter, summarizer], labels: ['reply_needed', 'todo'] },
      });
    },
  };
}

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return { code: error.code, message: error.message };
  }
  throw new Error('Nothing was thrown');
}
