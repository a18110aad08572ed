export { isQuoted } from '../../../src/mail/quotes/history';
