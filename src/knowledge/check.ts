// For `doctor`: reads all that the owner has written, and reports what is unreadable, empty, skipped or clipped.

import { unique } from '../core/lists';
import type { BriefingRequest } from '../core/ports/knowledge';
import type { ServiceFinding } from '../core/ports/platform';
import { coreSettings } from '../core/settings/core-settings';
import { readProfiles } from './agent-folders';
import { isAddressed } from './aliases';
import { collect, scopeOf, sourceFinders } from './briefing';
import { type FolderAccess, fileNamed, rootContents, textOf } from './drive/folders';
import { problemOf, warning } from './errors';
import { MAX_DOCUMENT_CHARS } from './front-matter';
import { type AgentScope, renderInstructions, renderOwnFile } from './instructions';
import { createReferenceLoader, type Reference, tokensOf } from './references';
import { selectFrom } from './retrieval';
import type { TemplateServices } from './template';

const LONG_INSTRUCTION_TOKENS = 3000;

function orReport<T>({ report }: FolderAccess, subject: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    report(problemOf(error, subject));
    return undefined;
  }
}

function checkAliases({ report }: FolderAccess, services: TemplateServices, references: Reference[]): void {
  for (const { source, aliases } of references.filter((reference) => reference.aliases.length > 0)) {
    const { email, identities } = services.owner();
    const addresses = unique([email, ...identities.map((identity) => identity.email)]);
    for (const alias of aliases.filter((each) => !isAddressed(each, addresses))) {
      const cure = 'Correct it, or add it in Gmail under "Send mail as".';
      report(
        warning(source, `It is limited to ${alias}, which is none of your addresses: ${addresses.join(', ')}. ${cure}`),
      );
    }
  }
}

function checkLengths({ drive, report }: FolderAccess, { root, own }: AgentScope): void {
  const files = [
    [fileNamed(root, 'user'), 'move facts to knowledge'],
    [fileNamed(own, 'memory'), 'shorten it. Until then, new lessons are kept in your account instead'],
  ] as const;
  for (const [item, cure] of files) {
    if (item && textOf(drive, item).length > MAX_DOCUMENT_CHARS) {
      report(warning(item.path, `Only its first 500,000 characters are read; ${cure}.`));
    }
  }
}

/** Takes the steps of a briefing one by one, so that one error does not hide the next. */
function checkAgent(access: FolderAccess, services: TemplateServices, scope: AgentScope): void {
  const { report } = access;
  const { name } = scope.agent;
  const instructions = orReport(access, name, () => renderInstructions(access, scope));
  const files = (['soul', 'heartbeat'] as const).map((file) =>
    orReport(access, name, () => renderOwnFile(access, scope, file)),
  );
  for (const document of [instructions, ...files]) {
    if (!document || tokensOf(document) <= LONG_INSTRUCTION_TOKENS) continue;
    report(warning(document.source, `It adds ${tokensOf(document)} tokens to every prompt; move facts to knowledge.`));
  }

  orReport(access, name, () => checkLengths(access, scope));

  const load = createReferenceLoader(access);
  const parts = sourceFinders(access, scope).flatMap(
    (find) => orReport(access, name, () => collect(access, load, scope, find())) ?? [],
  );
  const global = parts.flatMap((part) => part.global);
  const own = parts.flatMap((part) => part.own);
  const skills = parts.flatMap((part) => part.skills);
  orReport(access, name, () => checkAliases(access, services, [...global, ...own, ...skills]));

  const selection = selectFrom({ user: scope.user, global, own, skills }, report);
  const count = new Set([...scope.user, ...global, ...own].map(({ fileId }) => fileId)).size;
  const whole = selection.global.length + selection.about({ texts: [], aliases: [] }).documents.length;
  const summary = [
    instructions && `Instructions from ${instructions.source}.`,
    count > 0 && `Documents: ${count}, of which ${whole} in every prompt and ${count - whole} where relevant.`,
    skills.length > 0 && `Skills: ${skills.length}.`,
  ].filter(Boolean);
  if (summary.length > 0) report({ level: 'ok', subject: name, message: summary.join(' ') });
}

export function checkKnowledge(
  folder: Omit<FolderAccess, 'report'>,
  services: TemplateServices,
  agents: BriefingRequest[],
): ServiceFinding[] {
  // Agents share sources, and would each report the same errors.
  const findings = new Map<string, ServiceFinding>();
  const report = (finding: ServiceFinding): void =>
    void findings.set(`${finding.subject}\n${finding.message}`, finding);
  const access = { ...folder, report };
  const subject = coreSettings.folderUrl.name;
  const root = orReport(access, subject, () => {
    const items = rootContents(access);
    if (items.length === 0 && access.settings.get(coreSettings.folderUrl)) report(warning(subject, 'It is empty.'));
    return items;
  });
  orReport(access, subject, () => readProfiles(access.drive, root ?? [], access.builtIn).problems.forEach(report));
  for (const agent of agents) {
    orReport(access, agent.name, () => checkAgent(access, services, scopeOf(access, services, agent, root ?? [])));
  }
  return [...findings.values()];
}
