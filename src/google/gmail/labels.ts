// Translates between label keys, which the rest of Mailroom uses, and Gmail's ids and names.

import { attempt, hasCode, unwrap } from '../../core/errors';
import {
  foldLabelName,
  isSameNaming,
  isUnder,
  labelNameProblem,
  type NamePlan,
  type Naming,
  nested,
  parentKeyOf,
  planNames,
  settingBehind,
} from '../../core/labels';
import { type Ledger, openLedger } from '../../core/ledger';
import { groupBy, lazy, unique } from '../../core/lists';
import type { LabelSpec, Mailbox } from '../../core/ports/mailbox';
import type { Properties, Slot } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import type { Settings } from '../../core/settings/setting';
import { type Account, type GmailLabel, LIST_LABELS } from './account';
import type { Transport } from './transport';

/** One of our labels, as last seen in Gmail. */
interface TrackedLabel {
  key: string;
  id: string;
  name: string;
  /** The settings that were last applied. It is renamed only when they change, so the owner's own renaming stays. */
  applied: Naming;
}

const trackedIn = (ledger: Pick<Ledger, 'slot'>): Slot<TrackedLabel[]> => ledger.slot('labels');

/** For a tool that looks at an account from outside, and has its user properties. */
export function labelKeysByName(userProperties: Record<string, string>): Map<string, string> {
  const ledger = openLedger({ getAll: () => userProperties } as Properties, () => false);
  return new Map((trackedIn(ledger).get() ?? []).map(({ key, name }) => [name, key]));
}

interface LabelSources {
  specs(): LabelSpec[];
  settings: Settings;
  ledger: Pick<Ledger, 'head' | 'slot'>;
}

export interface Labels
  extends Pick<Mailbox, 'labelName' | 'missingLabels' | 'createLabels' | 'renameLabels' | 'labelNameProblems'> {
  /** Keys for our labels, and names for the owner's own. A deleted label is left out. */
  fromIds(ids: string[] | undefined): string[];
  /** Takes what `fromIds` gives. Undefined when Gmail has no such label. */
  find(label: string): GmailLabel | undefined;
}

const SYSTEM_LABEL = /^(INBOX|SENT|DRAFT|SPAM|TRASH|CHAT|SCHEDULED|UNREAD|STARRED|IMPORTANT|CATEGORY_[A-Z]+)$/;
const TEXT_COLOR = '#000000';
/** An owner may have a "todo" and a "review" of their own, but hardly a third label like ours. */
const SIGNS_OF_AN_INSTALL = 3;

const isSame = (a: string, b: string): boolean => foldLabelName(a) === foldLabelName(b);

const named = (name: string, labels: GmailLabel[]): GmailLabel | undefined =>
  labels.find((label) => isSame(label.name, name));

/** "a/b/c" needs "a" and "a/b", which Gmail does not create by itself. */
function parentsOf(name: string): string[] {
  const parts = name.split('/');
  return parts.slice(1).map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

/** A name that the owner chose in Gmail, after `LABEL_PARENT` has changed. */
function moved(name: string, from: string | undefined, to: string | undefined): string {
  const [parent] = [from, to]
    .flatMap((each) => (each !== undefined && isUnder(name, each) ? [each] : []))
    .sort((a, b) => b.length - a.length);
  if (parent !== undefined) return nested(name.slice(parent.length + 1), to);
  return to === undefined ? name : nested(name.slice(name.lastIndexOf('/') + 1), to);
}

/**
 * The labels that an earlier install left, by key, for a ledger that has no ids. They are known by their keys, under
 * whichever parent holds most of them, or else by their colours.
 */
function leftByEarlierInstall(specs: LabelSpec[], labels: GmailLabel[], plan: NamePlan): Map<string, GmailLabel> {
  const under = (prefix: string): [string, GmailLabel][] =>
    specs.flatMap(({ name: key }) => {
      const planned = plan.nameOf(key);
      const names = planned === key ? [prefix + key, key] : [planned, prefix + key];
      const [label] = names.flatMap((name) => named(name, labels) ?? []);
      return label ? [[key, label]] : [];
    });
  const parents = unique(labels.flatMap(({ name }) => parentsOf(name)));
  const candidates = ['', ...parents.map((parent) => `${parent}/`)].map(under);
  const found = new Map(candidates.reduce((best, each) => (each.length > best.length ? each : best)));

  const taken = new Set(found.values());
  const unnamed = specs.filter(({ name, color }) => color && !found.has(name));
  for (const [color, [spec, ...rivals]] of groupBy(unnamed, (each) => each.color ?? '')) {
    const [label, ...others] = labels.filter(
      (each) => !taken.has(each) && each.color?.backgroundColor === color && each.color.textColor === TEXT_COLOR,
    );
    if (spec && label && rivals.length + others.length === 0) found.set(spec.name, label);
  }
  return found.size >= SIGNS_OF_AN_INSTALL ? found : new Map();
}

interface Renaming {
  key: string;
  label: GmailLabel;
  name: string;
  isBlocked?: boolean;
  problem?: string | undefined;
}

/** Marks what Gmail would refuse. A label that has to stay may block another in turn, and holds its sub-labels back. */
function markBlocked(all: Renaming[], labels: GmailLabel[]): void {
  const moving = all.filter(({ label, name, isBlocked }) => !isBlocked && label.name !== name);
  for (const renaming of moving) {
    const { key, label, name } = renaming;
    const holder = named(name, labels);
    const isTaken =
      (holder && !moving.some((other) => other.label === holder)) ||
      moving.some((other) => other !== renaming && isSame(other.name, name));
    const waitsForParent = all.some((other) => other.isBlocked && isUnder(key, other.key));
    const problem = isTaken
      ? `"${label.name}" cannot become "${name}", as another label has that name. Rename that one in Gmail, or choose another name.`
      : labelNameProblem(name);
    if (!problem && !waitsForParent) continue;
    Object.assign(renaming, { isBlocked: true, problem });
    markBlocked(all, labels);
    return;
  }
}

export function createLabels(transport: Transport, account: Account, sources: LabelSources): Labels {
  const { specs, settings, ledger } = sources;
  const stored = trackedIn(ledger);
  // The first release stored no ids, and its labels always had their keys for names.
  const isFromFirstRelease = ledger.head.cursor !== '' && stored.get() === undefined;
  const keys = (): string[] => specs().map(({ name }) => name);
  const keyFor = (label: string): string | undefined => keys().find((key) => isSame(key, label));
  const storedFor = (key: string): TrackedLabel | undefined => stored.get()?.find((each) => isSame(each.key, key));

  const appliedTo = (key: string): Naming => storedFor(key)?.applied ?? {};

  const plan = lazy(() => {
    const parent = attempt(() => settings.get(coreSettings.labelParent));
    const names = attempt(() => settings.get(coreSettings.labelNames));
    return planNames(keys(), { parent, names }, appliedTo);
  });

  /** The name that the label should have. Where a setting has not changed, the owner's choice in Gmail holds. */
  const wantedName = (key: string): string => {
    const [before, now] = [storedFor(key), plan().namingOf(key)];
    const planned = plan().nameOf(key, wantedName);
    if (!before || before.applied.name !== now.name) return planned;

    const parentKey = parentKeyOf(key, keys());
    const above = parentKey === undefined ? undefined : storedFor(parentKey);
    if (above && isUnder(before.name, above.name)) return wantedName(above.key) + before.name.slice(above.name.length);
    if (before.applied.parent === now.parent) return before.name;
    if (isSame(before.name, nested(now.name ?? key, before.applied.parent))) return planned;
    return moved(before.name, before.applied.parent, now.parent);
  };

  const store = (key: string, { id, name }: GmailLabel, applied: Naming): void => {
    const all = stored.get() ?? [];
    const [old, entry] = [storedFor(key), { key, id, name, applied }];
    const updated = old ? all.map((each) => (each === old ? entry : each)) : [...all, entry];
    // Another key can hold this id only if its agent has gone.
    stored.set(updated.filter((each) => each === entry || each.id !== id));
  };

  /** Our labels that exist in Gmail, by key: first by id, then by name. */
  const ours = lazy(() => {
    const labels = account.labels();
    const byKey = new Map<string, GmailLabel>();
    const claim = (key: string, label: GmailLabel | undefined, applied: Naming): void => {
      if (!label || byKey.has(key) || [...byKey.values()].includes(label)) return;
      byKey.set(key, label);
      store(key, label, applied);
    };
    const hasIds = stored.get() !== undefined;
    const exists = ({ id }: TrackedLabel): boolean => labels.some((label) => label.id === id);
    stored.set((stored.get() ?? []).filter((each) => keyFor(each.key) || exists(each)));

    for (const key of keys()) {
      const { id, applied = {} } = storedFor(key) ?? {};
      const label = labels.find((each) => each.id === id);
      claim(key, label, applied);
    }
    if (isFromFirstRelease) for (const key of keys()) claim(key, named(key, labels), {});
    if (!hasIds) for (const [key, label] of leftByEarlierInstall(specs(), labels, plan())) claim(key, label, {});
    for (const key of keys()) claim(key, named(wantedName(key), labels), plan().namingOf(key));
    return byKey;
  });

  const keyOf = (label: GmailLabel): string | undefined => [...ours()].find(([, each]) => each.id === label.id)?.[0];

  const find = (label: string): GmailLabel | undefined => {
    if (SYSTEM_LABEL.test(label)) return { id: label, name: label };
    const key = keyFor(label);
    if (key !== undefined) return ours().get(key);
    return named(label, account.labels()) ?? account.labels().find(({ id }) => id === label);
  };

  const fromId = (id: string): string[] => {
    if (SYSTEM_LABEL.test(id)) return [id];
    const label = account.labels().find((each) => each.id === id);
    // An owner's label that is named like one of our keys goes by its id, so that it is not taken for ours.
    return label ? [keyOf(label) ?? (keyFor(label.name) ? id : label.name)] : [];
  };

  /** Gives the label with this name, which is made if there is none. */
  const ensure = (name: string, backgroundColor?: string): GmailLabel => {
    const labels = account.labels();
    const existing = named(name, labels);
    if (existing) return existing;
    const color = backgroundColor && { backgroundColor, textColor: TEXT_COLOR };
    const body = { name, labelListVisibility: 'labelShow', messageListVisibility: 'show', color };
    const made = attempt(() =>
      transport.one<GmailLabel>({ method: 'post', path: 'labels', body, units: 5, expect: 'id' }),
    );
    // A refused label may exist all the same, from an attempt whose answer was lost.
    const relisted =
      !made.ok && hasCode(made.error, 'rejected') && transport.one<{ labels: GmailLabel[] }>(LIST_LABELS);
    const label = (relisted && named(name, relisted.labels)) || unwrap(made);
    labels.push(label);
    return label;
  };

  const ensureParents = (name: string): void => {
    for (const parent of parentsOf(name)) ensure(parent);
  };

  /** The name, or "name 2" if it is that of another of our labels. */
  const unclaimed = (name: string, number = 1): string => {
    const numbered = number === 1 ? name : `${name} ${number}`;
    return named(numbered, [...ours().values()]) ? unclaimed(name, number + 1) : numbered;
  };

  const create = (label: string): void => {
    if (find(label)) return;
    const key = keyFor(label);
    const parentKey = key && parentKeyOf(key, keys());
    if (parentKey) create(parentKey);
    const name = key === undefined ? label : unclaimed(wantedName(key));
    ensureParents(name);
    const made = ensure(name, specs().find((spec) => spec.name === key)?.color);
    if (key === undefined) return;
    ours().set(key, made);
    store(key, made, plan().namingOf(key));
  };

  const hasNewNaming = (key: string): boolean =>
    storedFor(key) !== undefined && !isSameNaming(appliedTo(key), plan().namingOf(key));

  /** Goes by what is stored first, so that an idle run makes no request. */
  const renamings = (): Renaming[] => {
    if (stored.get() !== undefined && !keys().some(hasNewNaming)) return [];
    const all = [...ours()].map(([key, label]): Renaming => ({ key, label, name: wantedName(key) }));
    markBlocked(all, account.labels());
    return all;
  };

  const problemsWith = (all: Renaming[]): string[] => [
    ...plan().problems,
    ...all.flatMap(({ key, problem }) =>
      problem ? [`${settingBehind(plan().namingOf(key), appliedTo(key))}: ${problem}`] : [],
    ),
  ];

  const rename = (label: GmailLabel, name: string): void => {
    transport.one({ method: 'patch', path: `labels/${label.id}`, body: { name }, units: 5, expect: 'id' });
    label.name = name;
  };

  /** If Gmail refuses for a reason of its own, that too must not keep mail from being sorted. */
  const tryStep = (renaming: Renaming, step: () => void): void => {
    const result = attempt(step);
    if (result.ok) return;
    if (!hasCode(result.error, 'rejected', 'not-found')) throw result.error;
    const problem = `Gmail refused the name "${renaming.name}"; choose another. ${result.error.message}`;
    Object.assign(renaming, { isBlocked: true, problem });
  };

  const renameLabels = (): string[] => {
    // Sub-labels go first, as a run that dies half-way finds the rest of them by their parent's old name.
    const all = renamings().sort((a, b) => b.key.split('/').length - a.key.split('/').length);
    const possible = (): Renaming[] => all.filter(({ isBlocked }) => !isBlocked);
    for (const renaming of possible()) {
      const { label, name } = renaming;
      if (label.name === name) continue;
      const holder = named(name, account.labels());
      tryStep(renaming, () => {
        // Two labels that swap names need a third for a moment.
        if (holder && holder !== label) rename(holder, `${holder.name} (renaming)`);
        rename(label, name);
      });
    }
    for (const renaming of possible().filter(({ key }) => hasNewNaming(key)))
      tryStep(renaming, () => ensureParents(renaming.name));
    for (const { key, label, isBlocked } of all) store(key, label, isBlocked ? appliedTo(key) : plan().namingOf(key));
    for (const key of keys().filter(hasNewNaming)) create(key);
    return problemsWith(all);
  };

  return {
    find,
    fromIds: (ids = []) => ids.flatMap(fromId),
    missingLabels: () => specs().flatMap(({ name, onDemand }) => (onDemand || ours().has(name) ? [] : [name])),
    createLabels: (labels) => {
      for (const label of labels) create(label);
    },
    renameLabels,
    labelNameProblems: () => problemsWith(renamings()),
    labelName: (label) => {
      const name = attempt(() => {
        const key = keyFor(label);
        if (account.isLoaded()) return find(label)?.name ?? (key && wantedName(key));
        return key && (storedFor(key)?.name ?? (isFromFirstRelease ? key : wantedName(key)));
      });
      return (name.ok && name.value) || label;
    },
  };
}
