export { searchWordsOf as wordsOf } from '../../../src/knowledge/words';
