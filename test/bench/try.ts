// Times the real command on a large mailbox, which is made by repeating a small one.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openMail } from '../../src/cli/mail-files/open-mail';

const LEAST_MESSAGES = 5900;
const ID_HEADERS = /^(?:message-id|references|in-reply-to):.*(?:\n[ \t].*)*/gim;

/** New ids and subjects keep the copies in threads of their own. */
function copyOf(raw, copy) {
  const text = raw.toString('latin1').replaceAll('\r\n', '\n');
  const end = text.indexOf('\n\n');
  const head = text
    .slice(0, end)
    .replace(ID_HEADERS, (header) => header.replaceAll('<', `<${copy}.`))
    .replace(/^x-gm-thrid:.*|^subject:.*(?:\n[ \t].*)*/gim, (header) => `${header} ${copy}`);
  return `From - Mon Jan  1 00:00:00 2001\n${head}${text.slice(end).replace(/\n(>*From )/g, '\n>$1')}\n`;
}

export function measureTry(mbox = 'examples/mailbox.mbox') {
  const folder = mkdtempSync(join(tmpdir(), 'mailroom-bench-'));
  try {
    const messages = openMail(mbox).messages.map((message) => message.read());
    const copies = Math.ceil(LEAST_MESSAGES / messages.length);
    const large = join(folder, 'large.mbox');
    for (let copy = 0; copy < copies; copy++)
      appendFileSync(large, messages.map((raw) => copyOf(raw, copy)).join(''), 'latin1');

    const meter = join(folder, 'meter.cjs');
    writeFileSync(meter, "process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));");
    const args = ['-r', meter, 'dist/cli.js', 'try', large, '--set', 'MODEL_PROVIDER=none'];
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    const seconds = (performance.now() - started) / 1000;
    if (status !== 0) throw new Error(`mailroom try failed: ${stderr}`);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1));
    return {
      copies,
      messages: copies * messages.length,
      mailboxMegabytes: statSync(large).size / 1e6,
      seconds,
      processorSeconds: (userCPUTime + systemCPUTime) / 1e6,
      peakMegabytes: (maxRSS * 1024) / 1e6,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
