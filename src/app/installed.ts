import { builtInAgents } from '../agents/built-in';
import { type Agent, inTurnOrder } from '../core/agent';
import { type AnyEffectType, withDistinctKinds } from '../core/effect-type';
import { builtInEffects } from '../effects';
import config from './config';

// The build and the command line load this file too, so it imports nothing that needs Google's services.

export const agents: Agent[] = inTurnOrder([...builtInAgents, ...(config.agents ?? [])]);

export const effects: AnyEffectType[] = withDistinctKinds([...builtInEffects, ...(config.effects ?? [])]);
