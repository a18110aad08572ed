import { MailroomError } from '../../core/errors';
import type { Settings } from '../../core/settings/setting';
import { modelSettings } from '../settings';
import { type Adapter, bearer } from './adapter';
import { gemini } from './gemini';

export function isVertexAddress(url: string): boolean {
  return /^https:\/\/(([a-z\d-]+-)?aiplatform|aiplatform\.[a-z]+\.rep)\.googleapis\.com(\/|$)/.test(url);
}

const locationOf = (settings: Settings): string => settings.get(modelSettings.location) ?? 'global';

function hostFor(location: string): string {
  if (location === 'global') return 'aiplatform.googleapis.com';
  return location === 'us' || location === 'eu'
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

function path(model: string, settings: Settings): string {
  const project = settings.get(modelSettings.project);
  if (!project) {
    throw new MailroomError('setting', "Vertex AI needs GOOGLE_CLOUD_PROJECT; set it to your Cloud project's id.");
  }
  return `/projects/${project}/locations/${locationOf(settings)}/publishers/google${gemini.path(model, settings)}`;
}

export const vertex: Adapter = {
  defaultModel: gemini.defaultModel,
  base: (settings) => `https://${hostFor(locationOf(settings))}/v1beta1`,
  path,
  headers: bearer,
  body: gemini.body,
  read: gemini.read,
};
