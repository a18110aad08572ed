export { clip, condense } from '../../src/mail/text';
