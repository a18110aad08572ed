import {
  advanced,
  agentSettings,
  archiveOnLabel,
  choice,
  emailAddress,
  fold,
  foldLabelName,
  optional,
  parseClock,
  type Setting,
  titled,
  wholeNumber,
} from '../../sdk';

/** The categorizer's label for mail that belongs in the digest. */
export const SUMMARIZE = 'summarize';
/** Takes its place once the thread has been in a digest. */
export const SUMMARIZED = 'summarized';
/** Other agents' labels that have a list of their own in the digest. */
export const REVIEW = 'review';
export const AWAITING = 'awaiting_reply';

/** "7", "07:00", "7 am" and "7 Uhr" are all seven o'clock. */
function parseHour(text: string): number | undefined {
  const minutes = parseClock(text);
  return minutes !== undefined && minutes % 60 === 0 && minutes < 24 * 60 ? minutes / 60 : undefined;
}

function parseLabels(text: string): string[] {
  const names = text.split(/[,;\n]/).map((name) => name.replace(/^[\s"'“”[]+|[\s"'“”\]]+$/g, ''));
  return [...new Map(names.filter(Boolean).map((name) => [foldLabelName(name), name])).values()];
}

export const DIGEST_LANGUAGES = ['en', 'de', 'fr', 'es', 'ja'] as const;

export type DigestLanguage = (typeof DIGEST_LANGUAGES)[number];

const LANGUAGE_NAMES = [
  /^english$/,
  /^(german|deutsch)$/,
  /^(french|francais)$/,
  /^(spanish|espanol)$/,
  /^(japanese|日本語)$/,
];

/** "de", "de-AT", "German" and "Deutsch" are all German. */
function parseLanguage(text: string): DigestLanguage | undefined {
  const typed = fold(text);
  return DIGEST_LANGUAGES.find((code, at) => typed.split(/[-_]/)[0] === code || LANGUAGE_NAMES[at]?.test(typed));
}

const language: Setting<DigestLanguage | undefined> = {
  ...choice('SUMMARIZER_LANGUAGE', DIGEST_LANGUAGES, undefined, 'The language of the digest.'),
  title: 'Language',
  choiceTitles: { en: 'English', de: 'Deutsch', fr: 'Français', es: 'Español', ja: '日本語' },
  fallbackText: 'that of your notes, else of your sent mail',
  parse: parseLanguage,
};

const hour: Setting<number> = {
  ...wholeNumber('SUMMARIZER_HOUR', 7, [0, 23], 'The hour of the daily digest, in your time zone.'),
  title: 'Hour of the digest',
  parse: parseHour,
};

export const summarizerSettings = {
  ...agentSettings('SUMMARIZER'),
  hour,
  language,
  destination: {
    ...emailAddress('SUMMARIZER_DESTINATION_EMAIL', 'Where the digest is sent.'),
    title: 'Send it to',
    fallbackText: 'the owner',
  },
  perDigest: advanced(
    'Threads in one digest',
    wholeNumber(
      'SUMMARIZER_MAX_EMAILS_PER_SUMMARY',
      50,
      [1, 200],
      'The most threads in one digest; more go out as up to three parts, or else as one catch-up.',
    ),
  ),
  archiveOnLabel,
  customLabels: titled(
    'Separate digests',
    optional(
      'SUMMARIZER_CUSTOM_LABELS',
      'label names with commas between them',
      parseLabels,
      'Labels of yours that each get a digest of their own.',
    ),
  ),
};
