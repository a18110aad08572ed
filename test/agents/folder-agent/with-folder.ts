import { sandbox } from '../../support/account';
import { blankAnswer, defaultAnswers, isDrafting } from '../../support/default-answers';

export const isDeciding = ({ system }) => system.includes('Decide what that job calls for');
/** A folder agent's draft comes from the writer that the reply drafter uses, under the agent's own headings. */
export const isHandling = (call) =>
  isDeciding(call) || (isDrafting(call) && call.user.includes('=== AGENT INSTRUCTIONS'));
export const isBeating = ({ system }) => system.includes('its recurring task');

export const invoice = (fields = {}) => ({ subject: 'Invoice 12', text: '[Invoices] 40 euros are due.', ...fields });

export const definition = (frontMatter, instructions = 'Watch the invoices.') =>
  `---\nname: Invoices\nlabel: Invoices\nwhen: An unpaid invoice\n${frontMatter}\n---\n${instructions}`;

/** An account whose Mailroom folder has these files under `agents/`. The model gives the agent this answer. */
export function withAgents(files, answer = {}, settings = {}, options = {}) {
  const script = (call) =>
    isHandling(call) || isBeating(call) ? { ...blankAnswer(call.schema), ...answer } : defaultAnswers(call);
  const account = sandbox({ script, settings, ...options });
  const root = account.drive.addFolder('Mailroom');
  const ids = new Map([['', account.drive.addFolder('agents', root.id).id]]);
  const parentOf = (path) => {
    const folder = path.split('/').slice(0, -1).join('/');
    if (!ids.has(folder)) ids.set(folder, account.drive.addFolder(folder.split('/').at(-1), parentOf(folder)).id);
    return ids.get(folder);
  };
  for (const [path, content] of Object.entries(files)) {
    ids.set(path, account.drive.addFile({ name: path.split('/').at(-1), parent: parentOf(path), content }).id);
  }
  account.set({ MAILROOM_FOLDER_URL: root.url }).setup();
  return { account, edit: (path, content) => account.drive.edit(ids.get(path), content) };
}
