import type { Briefing, BriefingRequest } from '../core/ports/knowledge';
import { collect, sourceFinders } from './collection';
import { descend, fileNamed, type Place } from './drive/mailroom-folder';
import { warning } from './faults';
import { type Desk, renderInstructions, renderOwnFile } from './instructions';
import { type Library, rootContents } from './library';
import type { Reference } from './references';
import type { PassageSearch } from './retrieval/search';
import { selectFrom } from './retrieval/selection';
import { field } from './text/front-matter';
import { readUserFile } from './user-file';
import { type Surroundings, templateVariables } from './variables';

export function openDesk(
  library: Library,
  around: Surroundings,
  agent: BriefingRequest,
  root: Place[],
): Desk & { user: Reference[] } {
  const { facts, documents } = readUserFile(library.drive, fileNamed(root, 'user'), library.report);
  if (field(facts, 'alias')) {
    library.report(
      warning(
        'user.md',
        '"alias" limits nothing here: all of it is in every prompt. Move what is for one address to knowledge.',
      ),
    );
  }
  const own = descend(library.drive, root, ['agents', agent.id]);
  return { agent, root, own, user: documents, variables: () => templateVariables(around, agent, facts) };
}

export function prepareBriefing(
  library: Library,
  around: Surroundings,
  agent: BriefingRequest,
  indexOf: (references: Reference[]) => PassageSearch,
): Briefing {
  const desk = openDesk(library, around, agent, rootContents(library));
  const instructions = renderInstructions(library, desk);
  const soul = renderOwnFile(library, desk, 'soul');
  const heartbeat = renderOwnFile(library, desk, 'heartbeat');
  const sources = sourceFinders(library, desk).flatMap((find) => find());
  const selection = selectFrom({ user: desk.user, ...collect(library, desk, sources) }, indexOf, library.report);
  return {
    global: { documents: selection.global },
    about: (topic) => ({ instructions, soul, ...selection.about(topic) }),
    search: selection.search,
    heartbeat,
  };
}
