import { readFileSync } from 'node:fs';
import { agents, effects } from '../../src/app/installed';
import { manifestFor, optInsOf } from '../../src/app/manifest';

const base = manifestFor(agents, effects);
const TASKS = { userSymbol: 'Tasks', serviceId: 'tasks', version: 'v1' };
const task = {
  kind: 'task',
  needs: { optIn: 'tasks', scopes: ['tasks'], hosts: ['tasks.googleapis.com'], services: [TASKS] },
};

test('appsscript.json is what the agents and effects declare; after a change, copy dist/apps-script/appsscript.json', () => {
  expect(JSON.parse(readFileSync('appsscript.json', 'utf8'))).toEqual(base);
});

test('what is declared is added once, however it is written', () => {
  const hosts = ['Hooks.Slack.com', 'https://hooks.slack.com/', 'discord.com/api/', '*.ntfy.sh'];
  const scopes = ['contacts.readonly', 'https://www.googleapis.com/auth/gmail.modify'];
  const manifest = manifestFor(
    [{ id: 'a', needs: { scopes, links: ['docs.google.com'] } }],
    [{ kind: 'n', needs: { hosts } }],
  );
  expect(manifest.oauthScopes).toEqual([...base.oauthScopes, 'https://www.googleapis.com/auth/contacts.readonly']);
  expect(manifest.urlFetchWhitelist).toEqual([
    ...manifestFor([], []).urlFetchWhitelist,
    'https://hooks.slack.com/',
    'https://discord.com/api/',
    'https://*.ntfy.sh/',
  ]);
  expect(manifest.addOns.common.openLinkUrlPrefixes).toContain('https://docs.google.com/');
});

test('an opt-in part adds nothing until it is asked for', () => {
  expect(manifestFor(agents, [...effects, task])).toEqual(base);
  expect(optInsOf(agents, [task])).toEqual(['studio', 'tasks']);
  const { oauthScopes, urlFetchWhitelist, dependencies } = manifestFor(agents, [task], ['tasks']);
  expect(oauthScopes).toContain('https://www.googleapis.com/auth/tasks');
  expect(urlFetchWhitelist).toContain('https://tasks.googleapis.com/');
  expect(dependencies.enabledAdvancedServices).toContainEqual(TASKS);
  expect(() => manifestFor(agents, [task], ['task'])).toThrow(
    'no part "task"; --with and --without take: studio, tasks',
  );
});

test.each(['http://depot.example', 'localhost', '*', 'depot.*.example', 'a.example b.example', ''])(
  'the host %j, which Google would refuse, names its effect',
  (host) => {
    expect(() => manifestFor([], [{ kind: 'ping', needs: { hosts: [host] } }])).toThrow(
      'The effect ping needs the host',
    );
  },
);
