export { DRAFT_COUNTERS, observeDrafts } from './edits';
export { relevantLessons } from './lessons';
export { reflection } from './reflection';
