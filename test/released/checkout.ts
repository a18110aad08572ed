import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfCheckout } from '../support/checkout';

/** The fixtures are the first release's own code: what its new-agent wrote, and its manual's example under another name. */
export function withReleasedAgents(): string {
  const root = copyOfCheckout();
  cpSync('test/fixtures/released-agents', join(root, 'src/agents'), { recursive: true });
  appendFileSync(
    join(root, 'src/agents/index.ts'),
    "export { taskForwarder } from './task-forwarder/agent';\nexport { travelPlansAgent } from './travel-plans/agent';\n",
  );
  return root;
}
