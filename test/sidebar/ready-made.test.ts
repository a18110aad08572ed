import { sandbox } from '../support/account';
import { pressBeside, textOf } from './cards';

function openSettings(account) {
  account.addOn.openHome();
  account.addOn.choose('Settings');
  return account.addOn;
}

function add(account, name) {
  openSettings(account).press('Add a ready-made agent');
  return pressBeside(account, name);
}

function withStarterFolder() {
  const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } }).setup();
  openSettings(account).press('Create a starter folder');
  return account;
}

test('all four can be added without a complaint from doctor, and Bills starts with the next mail', () => {
  const account = withStarterFolder();
  for (const name of ['Bills', 'Receipts', 'Applications', 'Enquiries'])
    expect(JSON.stringify(add(account, name))).toContain(`Added agents/${name.toLowerCase()}`);
  expect(JSON.stringify(account.call('doctor'))).not.toMatch(/"(warning|problem)","subject":"agents/);
  account.receive({ subject: 'Invoice 77', text: 'This invoice is unpaid. Amount due: £40.00.' }).run();
  expect(account.google.rows()).toMatchObject([{ sheet: 'Mailroom: Bills', cells: { Number: '77', Amount: '40' } }]);
});

test('a second press finishes what a killed one began, and a third changes nothing', () => {
  const account = withStarterFolder();
  const before = account.drive.files().length;
  let writes = 0;
  account.google.injectFaults(({ write, name }) =>
    write && name.includes('/drive/') && ++writes === 2 ? { kind: 'kill-after' } : undefined,
  );
  add(account, 'Bills');
  account.google.injectFaults(undefined);
  expect(JSON.stringify(add(account, 'Bills'))).toContain('Added agents/bills');
  expect(JSON.stringify(add(account, 'Bills'))).toContain('left as it is');
  expect(account.drive.files()).toHaveLength(before + 3);
});

test('for a folder that the owner made, the card gives the text to copy', () => {
  const account = sandbox().setup();
  account.set({ MAILROOM_FOLDER_URL: account.drive.addFolder('Mine').url });
  expect(textOf(add(account, 'Receipts'))).toMatch(/agents\/receipts[\s\S]*may: record, file/);
});
