import { shippedBuild } from '../../../src/cli/build';
import { extendManifest, parseNotifyHost } from '../../../src/cli/deploy/manifest';

test('tasks and an own server enter the manifest only when they are asked for', () => {
  const [plain, asked] = [{}, { parts: ['tasks'], notifyHost: 'hooks.example.com' }].map((choices) =>
    extendManifest(shippedBuild(), choices),
  );
  expect(asked.oauthScopes).toEqual([...plain.oauthScopes, 'https://www.googleapis.com/auth/tasks']);
  expect(asked.urlFetchWhitelist).toEqual([
    ...plain.urlFetchWhitelist,
    'https://tasks.googleapis.com/',
    'https://hooks.example.com/',
  ]);
});

test.each(['hooks.example.com', ' Hooks.Example.com/ ', 'https://hooks.example.com/in/SECRET?x=1'])(
  'only the host of "%s" is kept',
  (typed) => expect(parseNotifyHost(typed)).toBe('hooks.example.com'),
);

test.each(['http://hooks.example.com/SECRET', '*.example.com', 'nas.local', 'example.com:8443', ''])(
  '"%s" is refused with the cure, and no secret is shown',
  (typed) => expect(() => parseNotifyHost(typed)).toThrow(/^(?!.*SECRET).*--notify-host/),
);
