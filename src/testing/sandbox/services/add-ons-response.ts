import { type BuilderSpec, builtBy, newBuilder, set } from '../cards/builder';
import type { Running } from '../running';

const SPECS: Record<string, BuilderSpec> = {
  ReturnOutputVariablesAction: { methods: {} },
  HostAppAction: {
    methods: { setWorkflowAction: set('workflowAction', builtBy('ReturnOutputVariablesAction')) },
    required: ['workflowAction'],
  },
  RenderActionBuilder: {
    methods: { setHostAppAction: set('hostAppAction', builtBy('HostAppAction')) },
    required: ['hostAppAction'],
    builds: 'RenderAction',
  },
};

/** Only what a Workspace Studio step needs to say that it is done. */
export function addOnsResponseService(running: Running): object {
  const makers = Object.entries(SPECS).map(([kind, spec]) => [
    `new${kind}`,
    (): object => newBuilder(running, kind, spec),
  ]);
  return running.expose('AddOnsResponseService', Object.fromEntries(makers));
}
