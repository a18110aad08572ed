import type { Agent } from '../core/agent';
import { categorizer } from './categorizer/agent';
import { replyDrafter } from './reply-drafter/agent';
import { summarizer } from './summarizer/agent';

export { folderAgent } from './folder-agent/agent';

/** In the order of their turns. */
export const builtInAgents: Agent[] = [categorizer, replyDrafter, summarizer];
