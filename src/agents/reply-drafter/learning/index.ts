export { relevantLessons } from './lessons';
export { DRAFT_COUNTERS, observeDrafts } from './observe';
export { reflection } from './reflection';
