import { NotModelled } from '../errors';
import type { Drive, DriveFile } from './drive';

type Test = (file: DriveFile) => boolean;

const TOKEN = /'(?:[^'\\]|\\.)*'|!=|\w+|\S/g;

/** Reads Drive's `q`: `'id' in parents`, and comparisons of `name`, `mimeType` and `trashed`, with and, or and not. */
export function parseDriveQuery(drive: Drive, text: string): Test {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0]?.toLowerCase() === token && Boolean(tokens.shift());
  const unmodelled = (): Error => new NotModelled(`the Drive search ${text}`);
  const literal = (token: string): string => {
    if (!/^'.*'$/s.test(token)) throw unmodelled();
    return token.slice(1, -1).replace(/\\(.)/g, '$1');
  };

  function joined(word: 'and' | 'or', operand: () => Test): Test {
    const tests = [operand()];
    while (take(word)) tests.push(operand());
    return (file) => tests[word === 'and' ? 'every' : 'some']((test) => test(file));
  }

  const expression = (): Test => joined('or', () => joined('and', condition));

  function condition(): Test {
    if (take('not')) {
      const test = condition();
      return (file) => !test(file);
    }
    if (take('(')) {
      const test = expression();
      if (!take(')')) throw unmodelled();
      return test;
    }
    const [left = '', operator, right = ''] = tokens.splice(0, 3);
    if (operator === 'in' && right === 'parents') return ({ parent }) => parent === literal(left);
    if (operator !== '=' && operator !== '!=') throw unmodelled();
    const wanted = operator === '=';
    if (left === 'name' || left === 'mimeType') return (file) => (file[left] === literal(right)) === wanted;
    if (left !== 'trashed' || !/^(true|false)$/.test(right)) throw unmodelled();
    return (file) => (String(drive.isTrashed(file)) === right) === wanted;
  }

  const test = tokens.length === 0 ? (): boolean => true : expression();
  if (tokens.length > 0) throw unmodelled();
  return test;
}
