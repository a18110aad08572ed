import { attempt } from '../core/errors';
import { failureCard } from './cards/checkup';
import { homeCard } from './cards/home';
import { threadCard } from './cards/thread';
import { welcomeCard } from './cards/welcome';
import type { OpenMessage, SidebarActions } from './desk';
import type { Form } from './request';
import type { Outcome } from './views';
import type { Card } from './widgets';

export function orFailure(build: () => Card): Card {
  const built = attempt(build);
  return built.ok ? built.value : failureCard(built.error.message);
}

/** The card that Gmail opens on. Its fields are filled from `typed`. */
export function frontCard(
  desk: SidebarActions,
  message: OpenMessage | undefined,
  outcome?: Outcome,
  typed?: Form,
): Card {
  return orFailure(() => {
    const welcome = desk.welcome();
    if (welcome) return welcomeCard(welcome, typed, outcome);
    const thread = message && desk.thread(message);
    return thread && !thread.isOwnMail ? threadCard(thread, typed, outcome) : homeCard(desk.home(), outcome);
  });
}
