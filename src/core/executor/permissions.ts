import type { Permission, WriteEffect } from '../effects';
import { MailroomError } from '../errors';
import { checkSize } from '../memory';

export interface Actor {
  id: string;
  may: Permission[];
}

function permissionsThatCover(deed: WriteEffect): Permission[] | undefined {
  switch (deed.kind) {
    case 'label':
    case 'archive':
    case 'draft':
      return [deed.kind];
    case 'forward':
      return ['send'];
    case 'send':
      return deed.to ? ['send'] : ['send', 'report'];
    default:
      // Withdrawing its own untouched draft, or keeping its own books, needs no permission.
      return undefined;
  }
}

/** Throws unless the actor may do this, and all that follows from it. */
export function authorize(actor: Actor, deed: WriteEffect, knownLabels: string[]): void {
  const needed = permissionsThatCover(deed);
  if (needed && !needed.some((permission) => actor.may.includes(permission))) {
    throw new MailroomError(
      'not-allowed',
      `${actor.id} may not ${deed.kind}. Add it to the agent's "may" list if it should.`,
    );
  }
  if (deed.kind === 'label') {
    const stranger = [...deed.add, ...deed.remove].find((label) => !knownLabels.includes(label));
    if (stranger)
      throw new MailroomError(
        'not-allowed',
        `${actor.id} may not use the label "${stranger}", which no agent declares.`,
      );
  }
  if (deed.kind === 'note' || deed.kind === 'remember' || deed.kind === 'revise') checkSize(actor.id, deed);
  if ('afterwards' in deed) for (const sequel of deed.afterwards ?? []) authorize(actor, sequel, knownLabels);
}
