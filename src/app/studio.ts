import { runOnce } from './commands';
import { readOnly } from './execution';

/** The part of `AddOnsResponseService` that a step needs. The published types do not have it. */
interface ResponseService {
  newReturnOutputVariablesAction(): object;
  newHostAppAction(): { setWorkflowAction(action: object): object };
  newRenderActionBuilder(): { setHostAppAction(action: object): { build(): object } };
}

declare const AddOnsResponseService: ResponseService;

/**
 * The Workspace Studio step: a short run, which gives way to one in progress. It takes no input, because history says
 * what is new, and so a flow that fires twice does nothing twice.
 */
export function runStudioStep(): object {
  // A flow outlives "Stop using Mailroom", and must not start it again.
  if (readOnly('card').ledger.head.cursor !== '') runOnce('card');
  const done = AddOnsResponseService.newHostAppAction().setWorkflowAction(
    AddOnsResponseService.newReturnOutputVariablesAction(),
  );
  return AddOnsResponseService.newRenderActionBuilder().setHostAppAction(done).build();
}
