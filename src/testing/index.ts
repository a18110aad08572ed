// Published as `mailroom/testing`.
export { Account, type AccountOptions, ALIAS, type Email, OWNER, START, sandbox, type ThreadRef } from './account';
export { type AgentCheck, checkAgent } from './check-agent';
export type { DraftView, Execution, Fault, FaultHook, MessageView, Operation, Sandbox } from './sandbox';
export { DAY, HOUR, MINUTE } from './sandbox/limits';
export {
  blankAnswer,
  defaultAnswers,
  httpFailure,
  isDigesting,
  isDrafting,
  isSorting,
  type ModelCall,
  type ModelScript,
  rawAnswer,
  verbatim,
} from './scripted-model';
