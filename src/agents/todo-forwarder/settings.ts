import { agentSwitches } from '../../core/settings/agent-settings';
import { emailAddress } from '../../core/settings/kinds';

export const todoForwarderSettings = {
  ...agentSwitches('TODO_FORWARDER'),
  email: {
    ...emailAddress('TODO_FORWARDER_EMAIL', "Each new todo is forwarded here, such as to your task app's address."),
    fallbackText: 'off',
  },
};
