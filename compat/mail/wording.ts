export { type Cues, countCues, fold, hasCue, withoutLinks, wordsOf } from '../../src/mail/text';
