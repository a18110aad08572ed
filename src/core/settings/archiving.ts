import { flag } from './kinds';

/** The summarizer's setting. The categorizer reads it too, since it makes `summarize` take mail out of sight at once. */
export const archiveOnLabel = flag(
  'SUMMARIZER_ARCHIVE_ON_LABEL',
  false,
  'Archive a thread as soon as it is labelled summarize.',
);
