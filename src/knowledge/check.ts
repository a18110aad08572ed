import { unique } from '../core/lists';
import type { BriefingRequest } from '../core/ports/knowledge';
import type { Finding } from '../core/ports/platform';
import { coreSettings } from '../core/settings/core-settings';
import { isAddressed } from './aliases';
import { collect, type Desk, openDesk, renderInstructions, renderOwnFile, sourceFinders } from './briefing';
import { fileNamed, type Library, rootContents, textOf } from './drive/folders';
import { problemOf, warning } from './faults';
import { type BuiltIn, readProfiles } from './profiles';
import type { Reference } from './references';
import { indexPassages, selectFrom } from './retrieval';
import type { TemplateServices } from './template';
import { MAX_DOCUMENT_CHARS } from './tidy';
import { tokensOf } from './words';

const LONG_INSTRUCTION_TOKENS = 3000;

function attempt<T>({ report }: Library, subject: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    report(problemOf(error, subject));
    return undefined;
  }
}

function checkAliases({ report }: Library, around: TemplateServices, references: Reference[]): void {
  for (const { source, aliases } of references.filter((reference) => reference.aliases.length > 0)) {
    const { email, identities } = around.owner();
    const addresses = unique([email, ...identities.map((identity) => identity.email)]);
    for (const alias of aliases.filter((each) => !isAddressed(each, addresses))) {
      const cure = 'Correct it, or add it in Gmail under "Send mail as".';
      report(
        warning(source, `It is limited to ${alias}, which is none of your addresses: ${addresses.join(', ')}. ${cure}`),
      );
    }
  }
}

function checkLengths({ drive, report }: Library, { root, own }: Desk): void {
  const files = [
    [fileNamed(root, 'user'), 'move facts to knowledge'],
    [fileNamed(own, 'memory'), 'shorten it. Until then, new lessons are kept in your account instead'],
  ] as const;
  for (const [place, cure] of files) {
    if (place && textOf(drive, place).length > MAX_DOCUMENT_CHARS) {
      report(warning(place.path, `Only its first 500,000 characters are read; ${cure}.`));
    }
  }
}

/** Takes the steps of a briefing one by one, so that a fault hides no other. */
function checkAgent(library: Library, around: TemplateServices, desk: ReturnType<typeof openDesk>): void {
  const { report } = library;
  const { name } = desk.agent;
  const instructions = attempt(library, name, () => renderInstructions(library, desk));
  const files = (['soul', 'heartbeat'] as const).map((file) =>
    attempt(library, name, () => renderOwnFile(library, desk, file)),
  );
  for (const document of [instructions, ...files]) {
    if (!document || tokensOf(document) <= LONG_INSTRUCTION_TOKENS) continue;
    report(warning(document.source, `It adds ${tokensOf(document)} tokens to every prompt; move facts to knowledge.`));
  }

  attempt(library, name, () => checkLengths(library, desk));

  const parts = sourceFinders(library, desk).flatMap(
    (find) => attempt(library, name, () => collect(library, desk, find())) ?? [],
  );
  const global = parts.flatMap((part) => part.global);
  const own = parts.flatMap((part) => part.own);
  const skills = parts.flatMap((part) => part.skills);
  attempt(library, name, () => checkAliases(library, around, [...global, ...own, ...skills]));

  const selection = selectFrom({ user: desk.user, global, own, skills }, indexPassages, report);
  const count = new Set([...desk.user, ...global, ...own].map(({ fileId }) => fileId)).size;
  const whole = selection.global.length + selection.about({ texts: [], aliases: [] }).documents.length;
  const summary = [
    instructions && `Instructions from ${instructions.source}.`,
    count > 0 && `Documents: ${count}, of which ${whole} in every prompt and ${count - whole} where relevant.`,
    skills.length > 0 && `Skills: ${skills.length}.`,
  ].filter(Boolean);
  if (summary.length > 0) report({ level: 'ok', subject: name, message: summary.join(' ') });
}

export function checkKnowledge(
  sources: Omit<Library, 'report'>,
  around: TemplateServices,
  builtIn: BuiltIn,
  agents: BriefingRequest[],
): Finding[] {
  // Agents share sources, and would each report their faults.
  const findings = new Map<string, Finding>();
  const report = (finding: Finding): void => void findings.set(`${finding.subject}\n${finding.message}`, finding);
  const library = { ...sources, report };
  const subject = 'MAILROOM_FOLDER_URL';
  const root = attempt(library, subject, () => {
    const places = rootContents(library);
    if (places.length === 0 && library.settings.get(coreSettings.folderUrl)) report(warning(subject, 'It is empty.'));
    return places;
  });
  attempt(library, subject, () => readProfiles(library.drive, root ?? [], builtIn).problems.forEach(report));
  for (const agent of agents) {
    attempt(library, agent.name, () => checkAgent(library, around, openDesk(library, around, agent, root ?? [])));
  }
  return [...findings.values()];
}
