export { withRetries } from './failures';
