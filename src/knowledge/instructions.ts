import type { BriefingRequest, Document } from '../core/ports/knowledge';
import { fileNamed, nameKey, type Place, textOf } from './drive/mailroom-folder';
import { warning } from './faults';
import { findInclude } from './includes';
import { type Library, linkedPlace } from './library';
import { presetInstructions } from './presets';
import { knowledgeSettings } from './settings';
import { renderTemplate, type Template } from './template';
import { readPage } from './text/front-matter';

/** What one agent's templates can see. */
export interface Desk {
  agent: BriefingRequest;
  root: Place[];
  own: Place[];
  variables(): object;
}

/** A file with nothing but comments and front matter counts as not there, so that it hides no other source. */
function templateAt({ drive, report }: Library, place: Place | undefined): Template | undefined {
  if (!place) return undefined;
  const text = textOf(drive, place);
  if (text.trim() === '') report(warning(place.path, 'It is empty.'));
  const { fields, body } = readPage(text, place.path);
  if (fields.size > 0 && nameKey(place.file.name) !== 'agent') {
    report(warning(place.path, 'The part between the first two lines of --- is front matter, and is ignored here.'));
  }
  return body.trim() === '' ? undefined : { path: place.path, text: body };
}

function rendered({ drive }: Library, desk: Desk, template: Template): Document {
  const find = (name: string): Template => findInclude(drive, { ...desk, agentId: desk.agent.id }, name);
  const text = renderTemplate(template, { variables: desk.variables, find });
  return { name: template.path, source: template.path, text };
}

export function renderOwnFile(library: Library, desk: Desk, name: 'soul' | 'heartbeat'): Document | undefined {
  const template = templateAt(library, fileNamed(desk.own, name));
  return template && rendered(library, desk, template);
}

/** The first that is set: the inline setting, the linked document, agent.md, the preset. */
export function renderInstructions(library: Library, desk: Desk): Document | undefined {
  const { settings, report } = library;
  const { instructions, instructionsUrl } = desk.agent.settings;
  const inline = settings.get(instructions);
  const fromSettings = inline
    ? { path: instructions.name, text: inline }
    : templateAt(library, linkedPlace(library, instructionsUrl));
  const fromFolder = templateAt(library, fileNamed(desk.own, 'agent'));
  const unused = [inline && settings.typed(instructionsUrl) && instructionsUrl.name, fromSettings && fromFolder?.path];
  for (const subject of unused) {
    if (subject) report(warning(subject, `Its instructions are not used while ${fromSettings?.path} is set.`));
  }
  const template = fromSettings ?? fromFolder;
  if (template) return rendered(library, desk, template);
  const preset = settings.get(knowledgeSettings.preset);
  return preset && presetInstructions(preset, desk.agent.id);
}
