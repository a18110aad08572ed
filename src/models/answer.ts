import { type GenericSchema, safeParse } from 'valibot';
import { failure, MailroomError, type Result, success } from '../core/errors';
import type { PortableSchema } from './schema';

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function outerBraces(text: string): string {
  return text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
}

/** Looks past thinking, fences and chatter. JSON that was cut short stays unreadable, since a repair would hide the loss. */
function findJson(text: string): unknown {
  const afterThinking = text.replace(/^(?!\s*(?:\{|```))[\s\S]*?<\/think(?:ing)?>/i, '');
  if (/^\s*<think/i.test(afterThinking)) return undefined;
  const fenced = /```(?:json)?([\s\S]*)```/i.exec(afterThinking)?.[1] ?? '';
  return parseJson(outerBraces(afterThinking)) ?? parseJson(fenced);
}

const plainSpelling = (choice: unknown): string =>
  String(choice)
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

/** Even an enforced schema lets "Reply_Needed" through. */
function respellChoices(value: unknown, schema: PortableSchema | undefined): unknown {
  if (!schema) return value;
  if (schema.anyOf) return schema.anyOf.reduce(respellChoices, value);
  if (Array.isArray(value)) return value.map((item) => respellChoices(item, schema.items));
  if (typeof value === 'object' && value !== null) {
    const fields = Object.entries(value);
    return Object.fromEntries(fields.map(([name, field]) => [name, respellChoices(field, schema.properties?.[name])]));
  }
  if (typeof value !== 'string' || !schema.enum || schema.enum.includes(value)) return value;
  return schema.enum.find((choice) => plainSpelling(choice) === plainSpelling(value)) ?? value;
}

/** A failure does not quote the answer, which may hold mail. */
export function readAnswer<T>(text: string, schema: GenericSchema<unknown, T>, sent: PortableSchema): Result<T> {
  const parsed = safeParse(schema, respellChoices(findJson(text), sent));
  return parsed.success
    ? success(parsed.output)
    : failure(new MailroomError('unanswered', "The model's answer was not in the form asked for."));
}
