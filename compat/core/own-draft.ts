export { holdsDraftBy, withdrawDraftBy } from '../../src/core/batches';
