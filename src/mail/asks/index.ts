export { sentencesOf } from '../sentences';
export { hasDeadline } from './deadline';
export { type Ask, findAsks } from './find-asks';
