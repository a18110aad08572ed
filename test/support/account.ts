export * from '../../src/testing/account';
