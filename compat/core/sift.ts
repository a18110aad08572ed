export { type Sifted, sift, siftOrRetry } from '../../src/core/batches';
