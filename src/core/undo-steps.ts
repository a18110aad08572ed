export { undoableRuns } from './undo';
