export { failedRecipients } from './automation';
