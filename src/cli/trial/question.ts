// How the command and the preview put a question to the Ask agent, and what comes back.

/** What the agent's `search` action gives beside its card. */
export interface Answer {
  /** The whole answer, as plain text. */
  text: string;
  lead: string;
  citations: {
    claim?: string;
    isOutdated?: boolean;
    quote: string;
    subject: string;
    origin: string;
    messageId?: string;
    threadId?: string;
  }[];
  warnings: string[];
}

/** What `callAction` returns for a question. It has neither field when the model did not answer in time. */
export interface QuestionResult {
  output?: Answer;
  problem?: string;
}

/** The argument for `callAction`. */
export function askingFor(question: string): object {
  return { agentId: 'ask', action: 'search', parameters: { question } };
}
