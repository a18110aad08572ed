export { BULK, MACHINE_WRITTEN, PUBLISHER_MAILBOX } from './automation';
