export { asksIn, asksOfOwner, namesPerson } from './asks';
