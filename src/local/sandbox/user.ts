import { Calendar } from './calendar/calendar';
import { noCost } from './cost-model';
import type { Deployment } from './deployment';
import { Drive } from './drive/drive';
import { Mailbox } from './gmail/mailbox';
import { Grant } from './grant';
import { DailyQuota, FREE_QUOTAS, MinuteQuota, type Quotas } from './quotas';
import { Cache } from './storage/cache';
import { Properties } from './storage/properties';
import type { Cost, FaultHook, Trigger, UserOptions } from './types';

/** Everything that Google keeps for one user of a deployment. */
export interface User {
  deployment: Deployment;
  token: string;
  timeZone: string;
  namesPrimaryAddress: boolean;
  grant: Grant;
  quotas: Quotas;
  gmailUnits: MinuteQuota;
  daily: Record<'fetches' | 'triggerMs' | 'propertyCalls' | 'recipients', DailyQuota>;
  mailbox: Mailbox;
  drive: Drive;
  calendar: Calendar;
  properties: Properties;
  cache: Cache;
  triggers: Trigger[];
  /** The execution that holds the user lock. */
  lockHolder: object | undefined;
  faults: FaultHook | undefined;
  totals: Cost & { executions: number };
}

export function createUser(deployment: Deployment, options: UserOptions): User {
  const { clock, manifest } = deployment;
  const quotas = { ...FREE_QUOTAS, ...options.quotas };
  const { address } = options.addresses[0];
  return {
    deployment,
    token: `ya29.sandbox-${Buffer.from(address).toString('base64url')}`,
    timeZone: options.timeZone ?? manifest.timeZone ?? 'Etc/UTC',
    namesPrimaryAddress: options.namesPrimaryAddress ?? false,
    grant: new Grant(manifest.oauthScopes ?? [], options.withheldScopes ?? []),
    quotas,
    gmailUnits: new MinuteQuota(clock, quotas.gmailUnitsPerMinute),
    daily: {
      fetches: new DailyQuota(clock, quotas.fetchesPerDay),
      triggerMs: new DailyQuota(clock, quotas.triggerMsPerDay),
      propertyCalls: new DailyQuota(clock, quotas.propertyCallsPerDay),
      recipients: new DailyQuota(clock, quotas.recipientsPerDay),
    },
    mailbox: new Mailbox(clock, options.addresses, deployment.options.quirks),
    drive: new Drive(clock, address),
    calendar: new Calendar(),
    properties: new Properties(),
    cache: new Cache(clock),
    triggers: [],
    lockHolder: undefined,
    faults: undefined,
    totals: { ...noCost(), executions: 0 },
  };
}
