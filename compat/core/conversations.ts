export { byThread, newestOfEachThread, readConversations, type ThreadToRead } from '../../src/core/batches';
