import type { FaultHook } from '../../src/testing/sandbox';
import { type Account, sandbox } from '../support/account';

const isDriveWrite = ({ write, name }) => write && name.includes('/drive/');
const link = (account: Account) => account.google.userProperties.all().MAILROOM_FOLDER_URL;

function press(account: Account, faults?: FaultHook) {
  account.addOn.openHome();
  account.addOn.choose('Settings');
  account.google.injectFaults(faults);
  const pressed = account.addOn.press('Create a starter folder');
  account.google.injectFaults(undefined);
  return pressed;
}

function paths(account: Account): string[] {
  const stored = new Map(account.drive.files().map((file) => [file.id, file]));
  const pathOf = (file) => (file ? `${pathOf(stored.get(file.parent))}/${file.name}` : '');
  return [...stored.values()].map(pathOf).sort();
}

function undisturbed() {
  const account = sandbox().setup();
  const { execution } = press(account);
  return { execution, paths: paths(account) };
}

test('the folder is made in one press, though each write takes three seconds', () => {
  const { execution, paths } = undisturbed();
  expect(execution?.cost.ms).toBeLessThan(15_000);
  expect(paths).toContain('/Mailroom/agents/reply-drafter/memory.md');
});

test.each(['kill-before', 'kill-after', 'lose-answer'] as const)(
  'after %s at any write, the next press finishes the same folder',
  (kind) => {
    const whole = undisturbed();
    for (const { index } of whole.execution.operations.filter(isDriveWrite)) {
      const account = sandbox().setup();
      press(account, (at) => (at.index === index ? { kind } : undefined));
      expect(link(account)).toBeUndefined();
      press(account);
      expect([link(account), paths(account)]).toEqual([expect.stringContaining('/folders/'), whole.paths]);
    }
  },
);

test('when Drive takes the writes one by one, the card says to press again', () => {
  const account = sandbox().setup();
  const oneByOne: FaultHook = (operation) => void (isDriveWrite(operation) && account.advance(1500));
  expect(JSON.stringify(press(account, oneByOne))).toContain('Press the button again');
  press(account, oneByOne);
  expect([link(account), paths(account)]).toEqual([expect.any(String), undisturbed().paths]);
});

test("the owner's own empty folder of that name is left alone", () => {
  const account = sandbox().setup();
  const own = account.drive.addFolder('Mailroom');
  press(account, (at) => (isDriveWrite(at) ? { kind: 'kill-before' } : undefined));
  press(account);
  expect(link(account)).toEqual(expect.not.stringContaining(own.id));
  expect(paths(account)).toEqual(['/Mailroom', ...undisturbed().paths]);
});
