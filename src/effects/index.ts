import type { AnyEffectType } from '../core/effect-type';
import { draftEffects } from './draft';
import { labelEffects } from './label';
import { lessonEffects } from './lessons';
import { mailEffects } from './mail';

/** What Mailroom can do. Writes that are ready together are made in this order. */
export const builtInEffects: AnyEffectType[] = [draftEffects, mailEffects, labelEffects, lessonEffects].flat();
