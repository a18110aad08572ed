export { withdrawDraftBy } from '../../src/core/effects';
export { holdsDraftBy } from '../../src/core/thread';
