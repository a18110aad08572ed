// A require() of the package itself would bundle all of it.
export { Liquid } from 'liquidjs';
