import {
  agentSettings,
  archiveOnLabel,
  emailAddress,
  foldLabelName,
  optional,
  parseClock,
  type Setting,
  wholeNumber,
} from '../../sdk';

/** The categorizer's label for mail that belongs in the digest. */
export const SUMMARIZE = 'summarize';
/** Takes its place once the thread has been in a digest. */
export const SUMMARIZED = 'summarized';

/** "7", "07:00", "7 am" and "7 Uhr" are all seven o'clock. */
function parseHour(text: string): number | undefined {
  const minutes = parseClock(text);
  return minutes !== undefined && minutes % 60 === 0 && minutes < 24 * 60 ? minutes / 60 : undefined;
}

function parseLabels(text: string): string[] {
  const names = text.split(/[,;\n]/).map((name) => name.replace(/^[\s"'“”[]+|[\s"'“”\]]+$/g, ''));
  return [...new Map(names.filter(Boolean).map((name) => [foldLabelName(name), name])).values()];
}

const hour: Setting<number> = {
  ...wholeNumber('SUMMARIZER_HOUR', 7, [0, 23], 'The hour of the daily digest, in your time zone.'),
  parse: parseHour,
};

export const summarizerSettings = {
  ...agentSettings('SUMMARIZER'),
  hour,
  destination: {
    ...emailAddress('SUMMARIZER_DESTINATION_EMAIL', 'Where the digest is sent.'),
    fallbackText: 'the owner',
  },
  perDigest: wholeNumber(
    'SUMMARIZER_MAX_EMAILS_PER_SUMMARY',
    50,
    [1, 200],
    'The most threads in one digest; more go out as further parts.',
  ),
  archiveOnLabel,
  customLabels: optional(
    'SUMMARIZER_CUSTOM_LABELS',
    'label names with commas between them',
    parseLabels,
    'Labels of yours that each get a digest of their own.',
  ),
};
