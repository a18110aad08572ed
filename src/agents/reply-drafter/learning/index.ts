export { relevantLessons } from './lessons';
export { observeDrafts } from './observe';
export { reflection } from './reflection';
