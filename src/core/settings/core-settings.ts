import { parseLabelNames, tidyLabelName } from '../labels';
import { canonicalTimeZone } from '../time';
import { advanced, driveLink, flag, optional, titled, wholeNumber } from './kinds';
import type { Setting } from './setting';

const TRIGGER_MINUTES = [1, 5, 10, 15, 30, 60];

const runEveryMinutes: Setting<number> = {
  ...wholeNumber('RUN_EVERY_MINUTES', 5, [1, 60], 'How often Mailroom looks for work.'),
  title: 'Minutes between runs',
  kind: 'choice',
  choices: TRIGGER_MINUTES.map(String),
  expects: `one of ${TRIGGER_MINUTES.join(', ')}`,
  parse: (text) => TRIGGER_MINUTES.find((minutes) => minutes === Number(text)),
};

/** People also paste the whole sender, as in `"Jane Doe" <jane@example.com>`. */
function parseName(text: string): string | undefined {
  const name = text
    .replace(/\s+/g, ' ')
    .replace(/ ?<[^<>]*@[^<>]*>$/, '')
    .replace(/^["“](.*)["”]$/, '$1')
    .trim();
  return /^[^@<>\p{Cc}]{1,100}$/u.test(name) ? name : undefined;
}

export const coreSettings = {
  dryRun: titled('Dry run', flag('DRY_RUN', false, 'Say what would be done, and change no mail.')),
  debug: advanced('Debug log', flag('DEBUG', false, 'Log the size of each layer of every prompt.')),
  agentsEnabled: advanced(
    'Agents act on labels',
    flag('AGENTS_ENABLED', true, 'Off: mail is still sorted, but no agent acts on the labels.'),
  ),
  runEveryMinutes,
  readAttachments: titled(
    'Read attachments',
    flag('READ_ATTACHMENTS', true, 'Read attachments when they are needed. Their text goes to the model.'),
  ),
  ownerName: {
    ...optional('OWNER_NAME', 'your name alone, such as Jane Doe', parseName, 'Your name, for signing drafts.'),
    title: 'Your name',
    fallbackText: "Gmail's, else the one in user.md, else the one on your sent mail",
  },
  timeZone: {
    ...optional('TIME_ZONE', 'a name such as Europe/Berlin', canonicalTimeZone, 'Your time zone, for schedules.'),
    title: 'Time zone',
    fallbackText: "as the sidebar last saw it, else the manifest's",
  },
  labelParent: titled(
    'Parent label',
    optional(
      'LABEL_PARENT',
      'a label name, such as Mailroom',
      (text) => tidyLabelName(text) || undefined,
      "A label to nest all of Mailroom's labels under.",
    ),
  ),
  labelNames: titled(
    'Label names',
    optional(
      'LABEL_NAMES',
      'pairs such as "reply_needed: To answer; todo: Tasks"',
      parseLabelNames,
      "Your own names for Mailroom's labels.",
    ),
  ),
  folderUrl: advanced(
    'Link to your Mailroom folder',
    driveLink('MAILROOM_FOLDER_URL', 'Your Mailroom folder in Drive.'),
  ),
};
