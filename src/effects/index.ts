import type { AnyEffectType } from '../core/effect-type';
import { draftEffects } from './draft';
import { fileEffects } from './file';
import { labelEffects } from './label';
import { lessonEffects } from './lessons';
import { mailEffects } from './mail';
import { markEffects } from './mark';
import { noticeEffects } from './notify';
import { recordEffects } from './record';
import { taskEffects } from './task';
import { unsubscribeEffects } from './unsubscribe';

/** What Mailroom can do. Writes that are ready together are made in this order. */
export const builtInEffects: AnyEffectType[] = [
  draftEffects,
  unsubscribeEffects,
  mailEffects,
  labelEffects,
  lessonEffects,
  markEffects,
  recordEffects,
  fileEffects,
  taskEffects,
  noticeEffects,
].flat();
