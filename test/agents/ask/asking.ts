import type { Account } from '../../../src/testing/account';
import type { AddOnResult } from '../../../src/testing/sandbox';
import { clickablesOf } from '../../../src/testing/sandbox/cards/add-on';
import { shown } from '../../sidebar/cards';

export const NO_MODEL = { MODEL_PROVIDER: 'none', GEMINI_API_KEY: undefined };

export function ask(account: Account, question: string): AddOnResult {
  account.addOn.openHome();
  return account.addOn.press('Ask', { question });
}

export const linksOn = (result: AddOnResult): string[] =>
  clickablesOf(shown(result)).flatMap(({ onClick }) => (onClick.kind === 'link' ? [onClick.link.url] : []));
