export { byteLength } from '../../../src/core/ledger';
