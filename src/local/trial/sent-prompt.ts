import type { HttpRequest } from '../sandbox';

export interface SentPrompt {
  system: string;
  user: string;
}

type Content = string | { text?: string }[] | undefined;

/** The fields that hold text in Gemini's, OpenAI's and Anthropic's requests. */
interface RequestBody {
  systemInstruction?: { parts: Content };
  contents?: { parts: Content }[];
  system?: Content;
  messages?: { role: string; content: Content }[];
}

function textOf(...contents: Content[]): string {
  return contents
    .flatMap((content) => (typeof content === 'string' ? content : (content?.map(({ text }) => text ?? '') ?? [])))
    .join('\n\n');
}

export function promptIn({ body }: HttpRequest): SentPrompt {
  const { systemInstruction, contents = [], system, messages = [] }: RequestBody = JSON.parse(body || '{}');
  const from = (...roles: string[]): Content[] =>
    messages.filter(({ role }) => roles.includes(role)).map(({ content }) => content);
  return {
    system: textOf(systemInstruction?.parts, system, ...from('system', 'developer')),
    user: textOf(...contents.map(({ parts }) => parts), ...from('user')),
  };
}
