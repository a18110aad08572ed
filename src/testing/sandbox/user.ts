import { Calendar } from './calendar';
import { noCost } from './cost-model';
import type { Deployment } from './deployment';
import { Drive } from './drive/drive';
import { ApiError, ServiceException } from './errors';
import { Mailbox } from './gmail/mailbox';
import { DailyQuota, FREE_QUOTAS, MinuteQuota, type Quotas } from './limits';
import { Sheets } from './sheets';
import { Cache, Properties } from './storage';
import { Tasks } from './tasks';
import type { Cost, FaultHook, Trigger, UserOptions } from './types';

const fullName = (scope: string): string =>
  scope.startsWith('https://') ? scope : `https://www.googleapis.com/auth/${scope}`;

/** The manifest's scopes, less those that the user withheld. */
export class Grant {
  constructor(
    private readonly requested: string[],
    public withheld: string[],
  ) {}

  granted(): string[] {
    const withheld = this.withheld.map(fullName);
    return this.requested.map(fullName).filter((scope) => !withheld.includes(scope));
  }

  hasAny(scopes: string[]): boolean {
    const granted = this.granted();
    return scopes.some((scope) => granted.includes(fullName(scope)));
  }

  hasAll(scopes = this.requested): boolean {
    return scopes.every((scope) => this.hasAny([scope]));
  }

  requireForService(method: string, scopes: string[]): void {
    if (this.hasAny(scopes)) return;
    const names = scopes.map(fullName).join(' || ');
    throw new ServiceException(`You do not have permission to call ${method}. Required permissions: ${names}`);
  }

  requireForRest(scopes: string[]): void {
    if (this.hasAny(scopes)) return;
    throw new ApiError(403, 'insufficientPermissions', 'Request had insufficient authentication scopes.');
  }
}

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
  sheets: Sheets;
  tasks: Tasks;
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
  const drive = new Drive(clock, address);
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
    drive,
    sheets: new Sheets(drive, clock),
    tasks: new Tasks(clock),
    calendar: new Calendar(),
    properties: new Properties(),
    cache: new Cache(clock),
    triggers: [],
    lockHolder: undefined,
    faults: undefined,
    totals: { ...noCost(), executions: 0 },
  };
}
