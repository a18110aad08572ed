import type { Running } from '../running';

/** An Apps Script enum; each member is its own name. */
export function enumeration(running: Running, name: string, members: string): object {
  return running.expose(name, Object.fromEntries(members.split(' ').map((member) => [member, member])));
}
