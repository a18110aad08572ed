import { Command } from 'commander';
import { type MailOptions, planFrom, takeMail, wholeNumber } from '../options';
import { createSite } from '../preview/site';
import { serveDuringWork, Work } from '../preview/work';
import { block, note, withProgress } from '../terminal';
import { openAccount } from '../trial/account';
import { chooseModel, withAnyProvider } from '../trial/model';

const HELP = `
The page is served to this computer alone. It starts as a new user finds Gmail:
press the button in the sidebar to set Mailroom up. Nothing is kept after Ctrl+C.
Then add mail of your own, edit the Mailroom folder, and read the digest.
Model keys are read as for "mailroom try", or can be pasted into the sidebar.

Example:
  mailroom preview "All mail.mbox" --limit 200`;

async function preview(path: string | undefined, options: MailOptions & { port: number }): Promise<void> {
  const say = (line: string): void => console.log(block(line, ''));
  const plan = await planFrom(path, options, say);
  const work = new Work();
  const model = withAnyProvider(chooseModel(plan.settings, process.env), () => work.keepWaitingForModel());
  say(model.note);
  const account = withProgress((onProgress) => openAccount({ ...plan, ...model, recordModel: true }, onProgress));
  for (const { source, message } of account.problems) note(`warning: ${source}: ${message}`);
  const url = await serveDuringWork(createSite(account.sandbox, plan.owners[0], work), work, options.port);
  console.log(`\nOpen ${url} in a browser. Ctrl+C stops the preview.`);
}

export function previewCommand(): Command {
  return takeMail(new Command('preview'))
    .description("show a simulated inbox in your browser, beside the add-on's real sidebar")
    .option('--port <n>', 'the port to listen on; 0 takes any free one', wholeNumber(0, 65_535), 8025)
    .addHelpText('after', HELP)
    .action(preview);
}
