import type { ModelCall, ModelScript } from './scripted-model';

type Schema = { type?: string; enum?: unknown[]; properties?: Record<string, Schema>; items?: Schema };
type Email = ModelCall['emails'][number];

/** The answer that says nothing: empty strings and lists, `false`, and the first of each choice. */
export function blankAnswer(schema: Schema): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.properties) {
    return Object.fromEntries(Object.entries(schema.properties).map(([name, each]) => [name, blankAnswer(each)]));
  }
  return { array: [], boolean: false, number: 0, integer: 0 }[schema.type ?? ''] ?? '';
}

const rowSchema = ({ schema }: ModelCall): Schema | undefined =>
  (schema.properties?.emails as Schema | undefined)?.items;
const rowHas = (call: ModelCall, field: string): boolean => rowSchema(call)?.properties?.[field] !== undefined;

export const isSorting = (call: ModelCall): boolean => rowHas(call, 'label');
export const isDigesting = (call: ModelCall): boolean => rowHas(call, 'theme');
export const isDrafting = ({ schema }: ModelCall): boolean =>
  ['body', 'note'].every((field) => schema.properties?.[field]);

/** Tests choose a label by writing it in brackets, as in "[todo] Invoice". Without one, the kind of mail decides. */
function scriptedLabel({ subject, text, automated }: Email): string {
  const asked = /\[([\w/ -]+)\]/.exec(`${text} ${subject}`)?.[1];
  if (asked) return asked;
  if (automated === 'newsletter') return 'summarize';
  return /[?？]/.test(String(text)) ? 'reply_needed' : 'review';
}

/** What the scripted model answers when a test has no script of its own. */
export const defaultAnswers: ModelScript = (call) => {
  const blank = blankAnswer(call.schema as Schema) as object;
  const rows = (fill: (email: Email) => object): object => ({
    ...blank,
    emails: call.emails.map((email) => ({
      ...(blankAnswer(rowSchema(call) ?? {}) as object),
      id: email.id,
      ...fill(email),
    })),
  });

  if (isSorting(call)) return rows((email) => ({ label: scriptedLabel(email), reason: 'The script says so.' }));
  if (isDigesting(call))
    return rows(({ subject }) => ({
      summary: `In short: ${String(subject).length} letters.`,
      theme: 'News',
      importance: 'normal',
    }));
  if (isDrafting(call))
    return { ...blank, body: `Hello,\n\nThis answers: ${String(call.emails[0]?.text).slice(0, 60)}\n\nMia` };
  return rowSchema(call) ? rows(() => ({})) : blank;
};
