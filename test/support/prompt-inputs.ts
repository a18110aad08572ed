import type { Prompt } from '../../src/core/prompt';
import { mia } from './plain-message';

export const owner = { ...mia, identities: [{ ...mia, signatureHtml: '', isDefault: true }] };
export const when = { now: Date.parse('2026-03-10T23:30:00Z'), timeZone: 'Europe/Berlin' };

export const noKnowledge = { documents: [], passages: [], skills: [] };
export const noGlobalKnowledge = { documents: [] };

export const layerNames = ({ stable, varying }: Prompt) => [...stable, ...varying].map(({ name }) => name);

export const emailData = ({ varying }: Prompt) =>
  JSON.parse(varying.at(-1)?.text.replace('=== EMAIL DATA ===\n', '') ?? '');
