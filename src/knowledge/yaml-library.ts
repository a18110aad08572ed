// Requiring js-yaml itself would bundle its writer too. This file is required instead, on first use.
export { FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
