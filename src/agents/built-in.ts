import { type Agent, inTurnOrder } from '../sdk';
import * as listed from '.';

const { folderAgent: _, ...written } = listed;

export const builtInAgents: Agent[] = inTurnOrder(Object.values(written));
