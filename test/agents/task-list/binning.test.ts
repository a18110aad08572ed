import { sandbox } from '../../../src/testing';
import { textOf } from '../../sidebar/cards';

test.each(['trash', 'spam'])('%s closes a todo and its task, and a rescue brings both back', (bin) => {
  const mail = { subject: 'Lease', text: '[todo] [due 2026-03-17] Sign it by 17 March 2026.' };
  const account = sandbox({ optIns: ['tasks'], settings: { TASKS_ENABLED: 'true' } })
    .run()
    .receive(mail)
    .run();
  const openTasks = () => account.google.tasks.all().filter(({ done }) => !done);
  account.owner[bin](mail);
  account.run();
  expect(openTasks()).toEqual([]);
  expect(textOf(account.addOn.openHome())).not.toContain('17 March');
  account.owner.moveToInbox(mail);
  account.run(2);
  expect(openTasks()).toMatchObject([{ due: '2026-03-17' }]);
  expect(textOf(account.addOn.openHome())).toContain('17 March');
});
