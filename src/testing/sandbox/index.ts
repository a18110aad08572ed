import { createAddOn } from './cards/add-on';
import { type Deployment, deploy } from './deployment';
import { execute, runTriggers } from './execute';
import { createMail, createOwner } from './gmail/delivery';
import { MINUTE } from './limits';
import type { Sandbox, SandboxOptions, UserOptions } from './types';
import { createUser, type User } from './user';

export type * from './cards/types';
export type * from './drive/drive';
export type * from './gmail/types';
export type * from './sheets';
export type * from './tasks';
export type * from './types';

/** A simulated Google account with the given bundle installed. */
export function createSandbox(options: SandboxOptions): Sandbox {
  return addUser(deploy(options), options);
}

function filedIn({ drive }: User): ReturnType<Sandbox['filed']> {
  const pathOf = (id: string): string[] => {
    const file = drive.stored.get(id);
    return file ? [...pathOf(file.parent), file.name] : [];
  };
  return [...drive.stored.values()]
    .filter((file) => file.appProperties?.mailroomAttachment && !drive.isTrashed(file))
    .map(({ id, content }) => ({ id, path: pathOf(id).join('/'), bytes: content.length }));
}

function addUser(deployment: Deployment, options: UserOptions): Sandbox {
  const { clock } = deployment;
  const user = createUser(deployment, options);
  return {
    now: () => clock.now,
    advance: (ms) => clock.advance(ms),
    runTriggers: (ms) => runTriggers(user, ms),
    execute: (functionName, executeOptions) => execute(user, functionName, executeOptions),
    injectFaults(hook) {
      user.faults = hook;
    },
    withholdScopes(scopes) {
      user.grant.withheld = scopes;
    },
    switchOnApis() {
      deployment.apisOff = [];
    },
    emptyCache() {
      user.cache.clear();
      deployment.cache.clear();
    },
    triggers: () => user.triggers.map((trigger) => ({ ...trigger })),
    addTrigger(functionName, everyMinutes) {
      const id = `${clock.now}${user.triggers.length}`;
      user.triggers.push({ id, functionName, everyMinutes, dueAt: clock.now + everyMinutes * MINUTE });
    },
    deleteTriggers() {
      user.triggers = [];
    },
    totals: () => ({ ...user.totals }),
    addUser: (otherOptions) => addUser(deployment, otherOptions),
    rows: () => user.sheets.rows(),
    filed: () => filedIn(user),
    notices: () => [...deployment.webhooks.notices],
    sheets: user.sheets,
    tasks: user.tasks,
    mail: createMail(user.mailbox),
    owner: createOwner(user.mailbox),
    drive: user.drive,
    calendar: user.calendar,
    addOn: createAddOn(user),
    scriptProperties: deployment.properties,
    userProperties: user.properties,
    modelExchanges: deployment.modelExchanges,
  };
}
