export { restRefusedAgents } from '../failures';
