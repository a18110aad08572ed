export * from '../../src/testing/default-answers';
