import type { GenericSchema } from 'valibot';
import type { Result } from '../errors';
import type { Prompt } from '../prompt';

export interface Question<T> {
  prompt: Prompt;
  /** An object schema with every field required. It is sent to the model, and checks the answer. */
  schema: GenericSchema<unknown, T>;
  /** A generous estimate of the answer alone; the client adds room for thinking. */
  answerTokens: number;
  /** It is about several items, and whoever asks will split it if it goes unanswered. */
  isBatch?: boolean;
}

export interface Model {
  /**
   * Asks in parallel, and answers in order. A failure coded `unanswered` is about that question alone;
   * any other code means that the model cannot be used for now.
   */
  ask<T>(questions: Question<T>[]): Result<T>[];
}

export interface ModelUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}
