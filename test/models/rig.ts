import * as v from 'valibot';
import { failure, MailroomError, success } from '../../src/core/errors';
import { emailLayer, layer } from '../../src/core/prompt';
import { settingsFrom } from '../../src/core/settings/setting';
import { createModels } from '../../src/models/client';

export const KEY = 'k3y-0123456789-secret';
export const TOKEN = 'owner-oauth-token';
export const MAIL = 'Could you send the merger figures by Friday?';
export const NOON = Date.parse('2026-06-10T12:00:00Z');

export const question = (text = MAIL, knowledge = 'Mia runs a bakery.') => ({
  prompt: {
    system: 'Sort the mail.',
    stable: layer('GLOBAL KNOWLEDGE', knowledge),
    varying: emailLayer([{ id: 'm1', text }]),
  },
  schema: v.object({ label: v.picklist(['reply_needed', 'todo']), reason: v.pipe(v.string(), v.maxLength(80)) }),
  answerTokens: 100,
});

export const ANSWER = { label: 'reply_needed', reason: 'Asks for figures.' };

export const codes = (results) => results.map((result) => (result.ok ? 'ok' : result.error.code));

/** A provider played by `respond`, and a ledger that outlives each execution. */
export function rig(values, respond) {
  const world = { values, respond, now: NOON, deadline: 0, callTime: 0, waves: [], stored: undefined };
  const http = {
    googleToken: () => TOKEN,
    send(requests) {
      world.waves.push(requests);
      world.now += world.callTime;
      return requests.map((request) => {
        const response = world.respond(request);
        if (response instanceof MailroomError) return failure(response);
        const { status = 200, headers = {}, body } = response;
        return success({ status, headers, body: typeof body === 'string' ? body : JSON.stringify(body) });
      });
    },
  };
  const clock = {
    now: () => world.now,
    timeLeft: () => world.deadline - world.now,
    sleep: (milliseconds) => {
      world.now += milliseconds;
    },
  };
  world.requests = () => world.waves.flat();
  world.execution = (timeLeft = 300_000) => {
    let state = world.stored && JSON.parse(world.stored);
    world.deadline = world.now + timeLeft;
    const set = (value) => {
      state = value;
    };
    const persist = () => {
      world.stored = JSON.stringify(state);
    };
    world.finish = persist;
    const settings = settingsFrom(world.values);
    const timeZone = () => 'Europe/Berlin';
    return createModels({ settings, http, clock, timeZone, slot: { get: () => state, set }, persist });
  };
  world.ask = (questions = [question()], choice = undefined) => {
    const results = world.execution().forAgent(choice).ask(questions);
    world.finish();
    return results;
  };
  return world;
}
