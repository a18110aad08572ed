import { checkAgent, HOUR, sandbox } from 'mailroom/testing';
import { parcelsAgent } from './agent';

const NUMBER = '1Z999AA10123456784';
const mail = { subject: 'Your parcel has been shipped', text: `Its tracking number is ${NUMBER}.` };

/** Plays the tracking service. The sandbox gives `model` every request that it does not simulate itself. */
function trackingService() {
  const service = { parcels: new Set(), status: 204 };
  const answer = ({ method, url }) => {
    if (service.status === 204) service.parcels[method === 'PUT' ? 'add' : 'delete'](url.split('/').at(-1));
    return { status: service.status, headers: {}, body: '' };
  };
  const options = {
    settings: { MODEL_PROVIDER: 'none', PARCELS_TOKEN: 'key-0123456789' },
    model: (all) => all.map(answer),
  };
  return { service, options };
}

test('a shipping notice is tracked, and so is a second parcel in its thread', () => {
  const { service, options } = trackingService();
  const account = sandbox(options).setup().receive(mail).run();
  expect([...service.parcels]).toEqual([NUMBER]);
  account.receive({ inReplyTo: mail, text: 'The rest follows as RB123456785GB.' }).run();
  expect([...service.parcels]).toEqual([NUMBER, 'RB123456785GB']);
});

test('Undo stops the tracking', () => {
  const { service, options } = trackingService();
  const account = sandbox(options).setup().receive(mail).run();
  expect(service.parcels.size).toBe(1);
  account.call('undoLastRun');
  expect(service.parcels.size).toBe(0);
});

test('a parcel waits while the service is down', () => {
  const { service, options } = trackingService();
  service.status = 503;
  const account = sandbox(options).setup().receive(mail).run();
  expect(account.labelsOf(mail)).toContain('parcels');
  service.status = 204;
  account.advance(HOUR).run();
  expect([...service.parcels]).toEqual([NUMBER]);
});

test('it changes nothing in a dry run, and survives an interrupted run', () => {
  expect(() => checkAgent(parcelsAgent, { ...trackingService().options, mail })).not.toThrow();
});
