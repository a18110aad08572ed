import { defineAgent as defineReleasedAgent } from '../../../src/core/agent';
import {
  type Agent,
  type AgentContext,
  agentSwitches,
  defineAgent,
  type Effect,
  emailAddress,
  existing,
  type Permission,
  type Thread,
  text,
} from '../../../src/sdk';
import { flag, ping, row } from './effects';

const orders = text('ORDERS', 'The effects to return for each thread, as JSON.');
const dailyOrder = text('DAILY_ORDER', 'The effect to return once a day, as JSON.');
const readBack = text('READ_BACK', 'The kind of effect to read back.');
const elsewhere = { ...emailAddress('ELSEWHERE', 'An address.'), fallback: 'default@example.org' };

/** Returns whatever ORDERS says, with `$thread`, `$message` and `$setting` filled in. */
function obey(threads: Thread[], { settings, mail }: AgentContext): Effect[] {
  return threads.flatMap(({ id }) =>
    JSON.parse(settings.get(orders) ?? '[]', (_key, value) => {
      if (value === '$message') return existing(mail.messages([id]))[0];
      return value === '$thread' ? id : value === '$setting' ? elsewhere : value;
    }),
  );
}

const obedient = (id: string, may: Permission[]): Omit<Agent, 'name'> => ({
  id,
  may,
  settings: agentSwitches(id.toUpperCase()),
  labels: [{ name: id }, { name: `${id}-done` }],
  watches: [id],
  onLabel: obey,
  postLabel: (context) => obey(context.unfinished(), context),
});

const courier = defineAgent({
  ...obedient('courier', ['flag', 'row', 'ping', 'label', 'send']),
  uses: ['review'],
  schedule: {
    at: () => ({ hour: 12, minute: 0 }),
    run: ({ settings, memory }, occasion) => {
      const order = settings.get(dailyOrder);
      if (!order || memory.recall('done') === occasion) return [];
      return [{ ...JSON.parse(order), afterwards: [{ kind: 'remember', key: 'done', value: occasion }] }];
    },
  },
});

/** Logs what it can read back, before it obeys. */
const clerk = defineAgent({
  ...obedient('clerk', ['record', 'file', 'notify', 'task', 'star', 'read', 'label']),
  name: 'Clerk',
  onLabel: (threads, context) => {
    const kind = context.settings.get(readBack);
    if (kind) console.info(JSON.stringify(kind === 'task' ? context.readBack(kind, 0) : context.readBack('record')));
    return obey(threads, context);
  },
});

export default {
  agents: [
    courier,
    clerk,
    defineAgent(obedient('reporter', ['report'])),
    defineReleasedAgent(obedient('veteran', ['label'])),
  ],
  effects: [flag, row, ping],
};
