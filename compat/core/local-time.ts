export { DAY, formatDate as spellDate, formatDay as spellDay, HOUR, localTime, MINUTE } from '../../src/core/time';
