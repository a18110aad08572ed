import type { ModelScript } from './scripted-model';

/** What the scripted model answers when a test has no script of its own. */
export const defaultAnswers: ModelScript = ({ emails }) => ({ emails: emails.map(({ id }) => ({ id })) });
