const inFull = (scope: string): string => `https://www.googleapis.com/auth/${scope}`;

/** Without any of these, no run can do anything. */
const REQUIRED_SCOPES = ['gmail.modify', 'script.external_request', 'script.scriptapp'].map(inFull);

/** What stops working without each scope that the owner may withhold. */
const OPTIONAL_SCOPES = {
  'drive.readonly': 'Mailroom cannot read Drive documents, except those that it made',
  'drive.file': 'Mailroom cannot make a starter folder, or keep its lessons in Drive',
  'calendar.freebusy': 'drafts offer no free times',
  'script.locale': 'Mailroom does not learn your time zone from Gmail, so set TIME_ZONE',
  'gmail.addons.current.action.compose': 'the sidebar cannot open a draft in the composer',
};

export type OptionalScope = keyof typeof OPTIONAL_SCOPES;

function consentUrl(scopes: string[]): string | undefined {
  // The published types lack the documented form that takes a list of scopes.
  const scriptApp: {
    getAuthorizationInfo(mode: unknown, scopes: string[]): GoogleAppsScript.Script.AuthorizationInfo;
  } = ScriptApp;
  const info = scriptApp.getAuthorizationInfo(ScriptApp.AuthMode.FULL, scopes);
  return info.getAuthorizationStatus() === ScriptApp.AuthorizationStatus.REQUIRED
    ? info.getAuthorizationUrl()
    : undefined;
}

/** Where the owner can grant the scopes that Mailroom cannot work without, or undefined when it has them. */
export const missingConsentUrl = (): string | undefined => consentUrl(REQUIRED_SCOPES);

/** Ends the execution with Google's consent screen, unless those scopes are granted. */
export const requireConsent = (): void => ScriptApp.requireScopes(ScriptApp.AuthMode.FULL, REQUIRED_SCOPES);

export const isGranted = (scope: OptionalScope): boolean => consentUrl([inFull(scope)]) === undefined;

export const describeWithheld = (scope: OptionalScope): string =>
  `Without the ${scope} permission, ${OPTIONAL_SCOPES[scope]}.`;

/** For each optional scope that the owner withheld: what is off, and where to grant it. */
export function withheldFeatures(): { message: string; url: string }[] {
  const scopes = Object.keys(OPTIONAL_SCOPES) as OptionalScope[];
  const url = consentUrl(scopes.map(inFull));
  if (url === undefined) return [];
  return scopes.filter((scope) => !isGranted(scope)).map((scope) => ({ message: describeWithheld(scope), url }));
}
