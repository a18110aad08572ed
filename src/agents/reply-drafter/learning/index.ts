export { DRAFT_COUNTERS } from './edits';
