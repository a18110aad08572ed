export { threadLink } from '../../src/mail/owner';
