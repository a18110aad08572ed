// A require() of the package itself would bundle all of it.
export { Parser } from 'htmlparser2';
