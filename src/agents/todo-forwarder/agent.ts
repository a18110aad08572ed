import { defineAgent } from '../../core/agent';
import { attempt } from '../../core/errors';
import type { Settings } from '../../core/settings/setting';
import { FORWARDED, forwardTodos, unitsToForward } from './forward-todos';
import { todoForwarderSettings } from './settings';

/** Without an address nothing is queued, so setting one forwards no old todos. With a mistyped one, todos wait. */
function watchedLabels(settings: Settings): string[] {
  const address = attempt(() => settings.get(todoForwarderSettings.email));
  return address.ok && address.value === undefined ? [] : ['todo'];
}

export const todoForwarder = defineAgent({
  id: 'todo-forwarder',
  name: 'Todo forwarder',
  settings: todoForwarderSettings,
  labels: [{ name: FORWARDED, color: '#cccccc' }],
  watches: watchedLabels,
  may: ['send', 'label'],
  unitsFor: unitsToForward,
  onLabel: (threads, context) => forwardTodos(threads, context),
  postLabel: (context) => forwardTodos(context.unfinished(), context),
});
