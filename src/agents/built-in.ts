import type { Agent } from '../core/agent';
import { unique } from '../core/lists';
import * as listed from '.';

/** In the order of their turns. Sorting wakes the others, and a reply is the most urgent; the rest go in any order. */
export const builtInAgents: Agent[] = unique([listed.categorizer, listed.replyDrafter, ...Object.values(listed)]);
