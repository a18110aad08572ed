import type { AnyEffectType } from '../core/effect-type';

export const builtInEffects: AnyEffectType[] = [];
