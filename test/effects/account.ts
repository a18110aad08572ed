import { resolve } from 'node:path';
import { build } from 'esbuild';
import { agents, effects } from '../../src/app/installed';
import { manifestFor } from '../../src/app/manifest';
import { defaultAnswers } from '../../src/testing';
import { scriptedModel } from '../../src/testing/scripted-model';
import { sandbox } from '../support/account';
import config from './depot/config';

let bundle: { code: string; manifest: object };

/** Mailroom with the depot's agents and effects. */
export async function buildWithDepot() {
  const depot = resolve('test/effects/depot/config.ts');
  const swapConfig = ({ onResolve }) =>
    onResolve({ filter: /^\.\/config$/ }, ({ importer }) => (/installed\.ts$/.test(importer) ? { path: depot } : null));
  const { outputFiles } = await build({
    entryPoints: ['src/main.ts'],
    bundle: true,
    globalName: 'Mailroom',
    target: 'es2019',
    inject: ['src/google/text-codecs.ts'],
    plugins: [{ name: 'depot', setup: swapConfig }],
    write: false,
  });
  const stubs = ['setup', 'run', 'pause', 'undoLastRun', 'runEmailSummarizer'].map(
    (name) => `function ${name}(e) { return Mailroom.${name}(e); }`,
  );
  const manifest = manifestFor([...agents, ...config.agents], [...effects, ...config.effects]);
  bundle = { code: outputFiles[0].text + stubs.join('\n'), manifest };
}

/** An installed account whose test agents return `orders` for each thread, and the depot that they write to. */
export function withDepot(orders, settings = {}, options = {}) {
  const depot = { flags: [], rows: [], pings: [], calls: 0, status: {} };
  const serve = ({ method, url }) => {
    const [table, name] = url.split('/').slice(-2);
    const status = depot.status[name] ?? depot.status[table] ?? 200;
    depot.calls++;
    if (status === 200 && (method === 'POST' || (method === 'PUT' && !depot[table].includes(name))))
      depot[table].push(name);
    if (status === 200 && method === 'DELETE') depot[table] = depot[table].filter((each) => each !== name);
    return { status, headers: {}, body: depot[table].includes(name) ? name : '' };
  };
  const model = scriptedModel(defaultAnswers);
  const account = sandbox({
    bundle,
    ...options,
    model: (requests) =>
      requests.map((each) => (each.url.includes('//depot.example') ? serve(each) : model([each])[0])),
    settings: {
      LABEL_ENABLED: 'false',
      DEPOT_URL: 'https://depot.example',
      ORDERS: JSON.stringify(orders),
      ...settings,
    },
  }).run();
  const handTo = (agent, email = {}) => {
    const mail = account.deliver(email);
    account.owner.label(mail, agent);
    return mail;
  };
  return { account, depot, handTo };
}

/** The same for the effects that come with Mailroom. `ask` hands the clerk a new mail, for which it returns those orders. */
export function withClerk(settings = {}, options = {}) {
  const { account, handTo } = withDepot([], settings, { optIns: ['tasks'], ...options });
  const hand = (orders, email = {}) => {
    account.set({ ORDERS: JSON.stringify(orders) });
    return handTo('clerk', email);
  };
  const ask = (orders, email = {}) => {
    const mail = hand(orders, email);
    account.run();
    return mail;
  };
  const askAgain = (mail, orders) => {
    account.owner.unlabel(mail, 'clerk');
    account.run().set({ ORDERS: JSON.stringify(orders) });
    account.owner.label(mail, 'clerk');
    account.run();
  };
  const readBack = (kind) => {
    account.set({ READ_BACK: kind });
    ask([]);
    return JSON.parse(account.logs().findLast((line) => /^[[{]/.test(line)));
  };
  return { account, google: account.google, hand, ask, askAgain, readBack };
}

export const problems = (account) => account.lastExecution.value.problems.map(({ message }) => message).join('\n');

export const order = (kind, fields = {}) => ({
  kind,
  threadId: '$thread',
  name: '$thread',
  reason: 'Asked.',
  ...fields,
});

export const labelling = (...add) => ({ kind: 'label', threadId: '$thread', add, remove: [], reason: 'Done.' });

export const summaries = (account) =>
  account.executions.flatMap(({ value }) => value?.actions ?? []).map(({ summary }) => summary);
