import { ApiError, ServiceException } from './errors';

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
