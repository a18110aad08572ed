import { EXPECTED_MS } from '../../core/budget';
import type { Cost, HttpRequest, HttpResponse } from './types';

/** How long things take, in simulated milliseconds. These are assumptions, not measurements of Google. */
export const COST_MS = {
  ...EXPECTED_MS,
  startUp: 400,
  batchPart: 15,
  /** `fetchAll` takes as long as its slowest request, plus this for each. */
  parallelRequest: 10,
};

const CHARACTERS_PER_TOKEN = 4;

type Tokens = Pick<Cost, 'inputTokens' | 'outputTokens'>;

export const noCost = (): Cost => ({
  roundTrips: 0,
  gmailUnits: 0,
  modelCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  ms: 0,
});

export const estimateTokens = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export function tokensOf(request: HttpRequest, response: HttpResponse): Tokens {
  if (response.status !== 200) return { inputTokens: 0, outputTokens: 0 };
  const body = response.body.toString();
  const reported = (field: RegExp): number | undefined => Number(field.exec(body)?.[1]) || undefined;
  return {
    inputTokens: reported(/"(?:promptTokenCount|prompt_tokens|input_tokens)":\s*(\d+)/) ?? estimateTokens(request.body),
    outputTokens:
      reported(/"(?:candidatesTokenCount|completion_tokens|output_tokens)":\s*(\d+)/) ?? estimateTokens(body),
  };
}

export function modelCallMs({ inputTokens, outputTokens }: Tokens): number {
  return COST_MS.modelCall + inputTokens * COST_MS.inputToken + outputTokens * COST_MS.outputToken;
}
