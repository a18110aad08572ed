/** What an agent or an effect needs from Google. The manifest is generated from these. */
export interface Needs {
  /** OAuth scopes, in full or by their last part: `tasks`. */
  scopes?: string[];
  /** The hosts that it calls: `hooks.slack.com`. */
  hosts?: string[];
  /** The hosts that its cards link to, or `*` for any. */
  links?: string[];
  /** Google's advanced services. Listing one switches its API on. */
  services?: { userSymbol: string; serviceId: string; version: string }[];
  /** Leaves all this out unless `mailroom deploy --with` names it. A new scope makes the owner consent again. */
  optIn?: string;
}
