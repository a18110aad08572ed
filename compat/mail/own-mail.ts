export { isMailroomMail } from '../../src/mail/owner';
