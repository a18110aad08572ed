import { realEndpoint } from '../../../src/cli/trial/model';
import { loopbackServer } from './loopback-server';

function handler(request, body, response, state) {
  state.seen = [...(state.seen ?? []), request.url];
  if (request.url === '/seen') response.end(state.seen.join());
  if (request.url === '/echo') response.end(`${request.method} ${request.headers.authorization} ${body}`);
  if (request.url === '/moved') response.writeHead(307, { Location: '/echo' }).end();
  if (request.url === '/drop') request.socket.destroy();
  if (request.url === '/first') state.first = response;
  if (request.url === '/second') state.second = response;
  if (state.first && state.second && !state.first.writableEnded) {
    state.second.end('2');
    state.first.end('1');
  }
}

let server: Awaited<ReturnType<typeof loopbackServer>>;
let send: ReturnType<typeof realEndpoint>;

beforeAll(async () => {
  server = await loopbackServer(handler);
  send = realEndpoint([server.origin]);
});
afterAll(() => server.stop());

const post = (path, more = {}) => ({
  method: 'POST',
  url: server.origin + path,
  headers: { authorization: 'key' },
  body: 'Grüße',
  followRedirects: true,
  timeoutSeconds: 60,
  ...more,
});

test('a request arrives as it was made', () => {
  expect(send([post('/echo')])).toMatchObject([{ status: 200, body: 'POST key Grüße' }]);
});

test('requests are open together, and are answered in order', () => {
  expect(send([post('/first'), post('/second')])).toMatchObject([{ body: '1' }, { body: '2' }]);
});

test('a redirect is not followed', () => {
  expect(send([post('/moved')])).toMatchObject([{ status: 307, headers: { location: '/echo' } }]);
});

test('a silent server and a dropped connection fail alone', () => {
  expect(send([post('/silent', { timeoutSeconds: 0.05 }), post('/drop'), post('/echo')])).toMatchObject([
    { failure: expect.stringContaining('Timeout') },
    { failure: expect.stringContaining('Address unavailable') },
    { status: 200 },
  ]);
});

test('nothing goes to a server other than the configured one', async () => {
  const other = await loopbackServer(handler);
  const answers = send([post('', { url: `${other.origin}/echo` }), post('/echo')]);
  const [seen] = realEndpoint([other.origin])([post('', { url: `${other.origin}/seen` })]);
  await other.stop();
  expect(answers).toMatchObject([{ failure: expect.stringContaining('only the configured model') }, { status: 200 }]);
  expect(seen.body).toBe('/seen');
});
