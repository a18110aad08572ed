export { linesOf, sentencesOf } from '../../src/mail/text';
