export { searchWordsOf } from './retrieval';
