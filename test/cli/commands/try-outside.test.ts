import { mailroom } from './mailroom';

test("the sample's bills are recorded and filed with no model, and notices and tasks stay in the simulation", () => {
  const flags = ['--set', 'NOTIFY_URL=https://hooks.example.org/mail', '--set', 'TASKS_ENABLED=true'];
  const { rows, files, notices, tasks, problems } = JSON.parse(mailroom(['try', '--json', ...flags]).stdout);
  expect(problems).toEqual([]);
  expect(rows).toContainEqual({
    sheet: 'Mailroom: Bills',
    cells: expect.objectContaining({ Number: 'BW-20931', Amount: '642', Due: '2026-12-22', 'To check': '' }),
  });
  expect(files).toContainEqual({
    path: 'Mailroom files/Bills/Boxwright Packaging/2026/BW-20931.pdf',
    bytes: expect.any(Number),
  });
  expect(tasks).toContainEqual({ title: expect.stringContaining('lease renewal'), due: '2026-12-18' });
  expect(notices).not.toEqual([]);
});
