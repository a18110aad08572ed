import { type BuilderSpec, builtBy, newBuilder, set } from '../cards/card-service';
import { ServiceException } from '../errors';
import type { Message } from '../gmail/mailbox';
import { GMAIL_SCOPES } from '../gmail/resources';
import { HOUR, MINUTE } from '../limits';
import { enumeration, type Running } from '../running';
import type { Trigger } from '../types';

const SPECS: Record<string, BuilderSpec> = {
  ReturnOutputVariablesAction: { methods: {} },
  HostAppAction: {
    methods: { setWorkflowAction: set('workflowAction', builtBy('ReturnOutputVariablesAction')) },
    required: ['workflowAction'],
  },
  RenderActionBuilder: {
    methods: { setHostAppAction: set('hostAppAction', builtBy('HostAppAction')) },
    required: ['hostAppAction'],
    builds: 'RenderAction',
  },
};

/** Only what a Workspace Studio step needs to say that it is done. */
export function addOnsResponseService(running: Running): object {
  const makers = Object.entries(SPECS).map(([kind, spec]) => [
    `new${kind}`,
    (): object => newBuilder(running, kind, spec),
  ]);
  return running.expose('AddOnsResponseService', Object.fromEntries(makers));
}

export const accessTokenFor = (messageId: string): string => `message-token-${messageId}`;

/** What was written in Gmail has an `a:` id, from which the API's id cannot be worked out. */
export function addOnId(id: string, origin: Pick<Message, 'labelIds'> | undefined): string {
  const decimal = String(BigInt(`0x${id}`));
  const writtenHere = origin?.labelIds.some((label) => label === 'SENT' || label === 'DRAFT');
  return writtenHere ? `a:r-${[...decimal].reverse().join('')}` : `f:${decimal}`;
}

const OPEN_MESSAGE_SCOPES = ['metadata', 'readonly'].map((name) => `gmail.addons.current.message.${name}`);

/** Only what a card needs to learn which message is open, and to open a draft in the composer. */
export function gmailApp(running: Running): object {
  const { grant, mailbox, deployment } = running.user;
  let accessToken: string | undefined;
  return running.expose('GmailApp', {
    setCurrentMessageAccessToken(token: unknown): void {
      if (typeof token !== 'string' || !token) throw new ServiceException('Invalid argument: accessToken');
      accessToken = token;
    },
    getMessageById(id: string): object {
      grant.requireForService('GmailApp.getMessageById', [...GMAIL_SCOPES.read, ...OPEN_MESSAGE_SCOPES]);
      const message = running.call('gmail-app', 'getMessageById', 'read', () =>
        mailbox.timeline.findLast((each) => id === each.id || id === `msg-${addOnId(each.id, each)}`),
      );
      if (!message) throw new ServiceException('Invalid argument: id');
      if (accessToken !== accessTokenFor(message.id))
        throw new ServiceException('Access denied: Missing access token.');
      return running.expose('GmailMessage', {
        getId: () => message.id,
        getThread: () =>
          running.call('gmail-app', 'getThread', 'read', () =>
            running.expose('GmailThread', { getId: () => message.threadId }),
          ),
      });
    },
    getDraft(id: string): object {
      grant.requireForService('GmailApp.getDraft', GMAIL_SCOPES.drafts);
      const draft = running.call('gmail-app', 'getDraft', 'read', () => mailbox.drafts.get(id));
      if (!draft || deployment.options.quirks?.includes('own-draft-ids')) throw new ServiceException('Not found');
      return running.expose('GmailDraft', { getId: () => id, getMessageId: () => draft.id });
    },
  });
}

const MAX_TRIGGERS = 20;
const AUTHORIZATION_URL = 'https://script.google.com/macros/d/sandbox/authorize';

export function scriptApp(running: Running): object {
  const { user } = running;

  function requireScopes(scopes?: string[]): void {
    if (user.grant.hasAll(scopes)) return;
    if (running.options.as === 'trigger')
      running.unmodelled('asking for consent in a trigger, where nobody can give it');
    throw new ServiceException('Authorization is required to perform that action.');
  }

  return running.expose('ScriptApp', {
    AuthMode: enumeration(running, 'AuthMode', 'NONE CUSTOM_FUNCTION LIMITED FULL'),
    AuthorizationStatus: enumeration(running, 'AuthorizationStatus', 'REQUIRED NOT_REQUIRED'),
    EventType: enumeration(running, 'EventType', 'CLOCK'),
    TriggerSource: enumeration(running, 'TriggerSource', 'CLOCK'),
    getOAuthToken: () => user.token,
    getScriptId: () => 'sandbox',
    requireAllScopes: () => requireScopes(),
    requireScopes: (_mode: string, scopes: string[]) => requireScopes(scopes),
    getAuthorizationInfo: (_mode: string, scopes?: string[]) =>
      running.expose('AuthorizationInfo', {
        getAuthorizationStatus: () => (user.grant.hasAll(scopes) ? 'NOT_REQUIRED' : 'REQUIRED'),
        getAuthorizationUrl: () => (user.grant.hasAll(scopes) ? null : AUTHORIZATION_URL),
        getAuthorizedScopes: () => user.grant.granted(),
      }),
    newTrigger: (functionName: string) =>
      running.expose('TriggerBuilder', { timeBased: () => clockTriggerBuilder(running, functionName) }),
    getProjectTriggers: () =>
      callTriggers(running, 'getProjectTriggers', 'read', () => user.triggers.map((each) => handle(running, each))),
    deleteTrigger: (trigger: { getUniqueId(): string }) =>
      callTriggers(running, 'deleteTrigger', 'write', () => {
        user.triggers = user.triggers.filter(({ id }) => id !== trigger.getUniqueId());
      }),
  });
}

function callTriggers<T>(running: Running, method: string, access: 'read' | 'write', perform: () => T): T {
  running.user.grant.requireForService(`ScriptApp.${method}`, ['script.scriptapp']);
  return running.call('trigger', method, access, perform);
}

function handle(running: Running, { id, functionName }: Trigger): object {
  return running.expose('Trigger', {
    getUniqueId: () => id,
    getHandlerFunction: () => functionName,
    getEventType: () => 'CLOCK',
    getTriggerSource: () => 'CLOCK',
  });
}

function clockTriggerBuilder(running: Running, functionName: string): object {
  const { user } = running;
  let timing: { delayMs: number; repeats: boolean } | undefined;

  function every(count: number, allowed: number[], unitMs: number): object {
    if (!allowed.includes(count)) throw new ServiceException(`The interval must be one of ${allowed.join(', ')}.`);
    timing = { delayMs: count * unitMs, repeats: true };
    return builder;
  }

  function create(): object {
    if (!timing) throw new ServiceException('The recurrence of a clock trigger must be set.');
    const { manifest, options } = user.deployment;
    if (manifest.addOns && user.triggers.length >= user.quotas.addOnTriggers) {
      throw new ServiceException(
        'This add-on has created too many time-based triggers in this document for this Google user account.',
      );
    }
    const asAddOn = manifest.addOns && (running.options.as ?? 'editor') !== 'editor';
    if (timing.repeats && timing.delayMs < HOUR && (asAddOn || options.hourlyTriggersOnly)) {
      throw new ServiceException('The recurrence interval for an Add-on trigger must be at least one hour.');
    }
    if (user.triggers.length >= MAX_TRIGGERS) throw new ServiceException('This script has too many triggers.');
    const trigger = {
      id: String(running.now()),
      functionName,
      everyMinutes: timing.repeats ? timing.delayMs / MINUTE : undefined,
      dueAt: running.now() + timing.delayMs,
    };
    user.triggers.push(trigger);
    return handle(running, trigger);
  }

  const builder: object = running.expose('ClockTriggerBuilder', {
    everyMinutes: (count: number) => every(count, [1, 5, 10, 15, 30], MINUTE),
    everyHours: (count: number) => every(count, [1, 2, 4, 6, 8, 12], HOUR),
    everyDays: (count: number) => every(count, [1], 24 * HOUR),
    after(delayMs: number): object {
      timing = { delayMs, repeats: false };
      return builder;
    },
    create: () => callTriggers(running, 'newTrigger', 'write', create),
  });
  return builder;
}
