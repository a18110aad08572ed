// One line for each built-in agent.
export { ask } from './ask/agent';
export { categorizer } from './categorizer/agent';
// Not an agent itself: it makes one of each folder under agents/ in the owner's Drive.
export { folderAgent } from './folder-agent/agent';
export { followUp } from './follow-up/agent';
export { notifier } from './notifier/agent';
export { replyDrafter } from './reply-drafter/agent';
export { screener } from './screener/agent';
export { subscriptions } from './subscriptions/agent';
export { summarizer } from './summarizer/agent';
export { taskList } from './task-list/agent';
export { todoForwarder } from './todo-forwarder/agent';
