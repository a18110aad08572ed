import type { Running } from '../running';
import { enumeration } from '../services/enumeration';
import { type BuilderSpec, newBuilder, set } from './builder';
import { checkedLink, checkedParameters, checkedText } from './checks';
import { ENUMS, memberOf, SPECS } from './specs';

export function cardService(running: Running, functionExists: (name: string) => boolean): object {
  const linkPrefixes = running.user.deployment.manifest.addOns?.common?.openLinkUrlPrefixes ?? [];
  const specs: Record<string, BuilderSpec> = {
    ...SPECS,
    Action: {
      initial: { parameters: {} },
      methods: {
        setFunctionName: set('functionName', checkedText),
        setParameters: set('parameters', checkedParameters),
        setLoadIndicator: set('loadIndicator', memberOf('LoadIndicator')),
      },
      required: ['functionName'],
      check: ({ functionName }) =>
        functionExists(String(functionName)) ? undefined : `the script has no function ${functionName}`,
    },
    OpenLink: {
      methods: {
        setUrl: set('url', (url) => checkedLink(url, linkPrefixes)),
        setOpenAs: set('openAs', memberOf('OpenAs')),
        setOnClose: set('onClose', memberOf('OnClose')),
      },
      required: ['url'],
    },
  };
  const members: Record<string, unknown> = {};
  for (const [name, values] of Object.entries(ENUMS)) members[name] = enumeration(running, name, values);
  for (const [kind, spec] of Object.entries(specs)) {
    members[`new${kind}`] = (): object => newBuilder(running, kind, spec);
  }
  return running.expose('CardService', members);
}
