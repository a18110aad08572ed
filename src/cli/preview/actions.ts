import type { Execution, Sandbox } from '../../testing/sandbox';
import { settle } from '../trial/trial';

/** What the owner does outside the sidebar. Each gives a line that says what happened. */
type Action = (sandbox: Sandbox, form: URLSearchParams) => string;

const NOT_STARTED = 'Mailroom has no trigger yet. Start it from the sidebar.';
const MAX_WAIT_MINUTES = 1440;

function rawMessage(form: URLSearchParams, now: number, number: number): string {
  const line = (name: string): string => (form.get(name) ?? '').replace(/[\r\n]+/g, ' ');
  return [
    `From: ${line('from')}`,
    `To: ${line('to')}`,
    `Subject: ${line('subject')}`,
    `Date: ${new Date(now).toUTCString()}`,
    `Message-ID: <${now}.${number}@preview.invalid>`,
    'Content-Type: text/plain; charset=utf-8',
    '',
    form.get('text') ?? '',
  ].join('\r\n');
}

function describe(executions: Execution[]): string {
  const failure = executions.find(({ error }) => error)?.error;
  return failure ? `A run failed: ${failure.message}` : `The trigger ran ${executions.length} times.`;
}

export const ACTIONS: Record<string, Action> = {
  '/add': (sandbox, form) => {
    sandbox.advance(1000);
    sandbox.mail.deliver(rawMessage(form, sandbox.now(), sandbox.mail.threads().length));
    return 'Delivered. The next run sorts it.';
  },
  '/relabel': ({ mail, owner }, form) => {
    const thread = mail.thread(form.get('thread') ?? '');
    for (const label of mail.labels()) {
      const wanted = form.getAll('label').includes(label);
      if (wanted !== thread.labels.includes(label)) owner[wanted ? 'label' : 'unlabel'](thread.id, label);
    }
    return 'Labels saved. The next run sees the change.';
  },
  '/send-draft': ({ owner }, form) => {
    owner.sendDraft(form.get('draft') ?? '');
    return 'Sent, inside the simulation.';
  },
  '/discard-draft': ({ owner }, form) => {
    owner.discardDraft(form.get('draft') ?? '');
    return 'Draft discarded.';
  },
  '/run': (sandbox) => {
    if (sandbox.triggers().length === 0) return NOT_STARTED;
    sandbox.advance(60_000);
    const { actions, problems } = settle(sandbox, 'run');
    const done = actions.filter(({ kind }) => kind !== 'skip').length;
    return problems[0]?.message ?? (done > 0 ? `The run took ${done} action${done > 1 ? 's' : ''}.` : 'Nothing to do.');
  },
  '/wait': (sandbox, form) => {
    const minutes = Math.min(Math.max(Number(form.get('minutes')) || 0, 0), MAX_WAIT_MINUTES);
    const executions = sandbox.runTriggers(minutes * 60_000);
    return sandbox.triggers().length === 0 ? NOT_STARTED : describe(executions);
  },
};
