import type { AnyEffectType } from './effect-type';
import { createExecutor as createWriter, type Executor as Writer } from './executor/executor';
import { recover } from './executor/recovery';
import { dueReports } from './executor/send-limits';
import type { Connections, Services } from './services';
import { undoRun } from './undo';

export interface Executor extends Writer {
  recover(): void;
  writeDue(moment: 'mid-run' | 'end-of-run', isHeldUp: (agent: string) => boolean): void;
  undo(run: number | undefined): void;
  isWaitingFor(agent: string): boolean;
}

export function createExecutor(services: Services, _types: AnyEffectType[], connections: Connections): Executor {
  const writer = createWriter(services, connections.settings, connections.timeZone);
  return {
    ...writer,
    recover: () => recover(services),
    writeDue: (moment, isHeldUp) => {
      for (const [id, mail] of dueReports(services, moment))
        if (!isHeldUp(id)) writer.execute({ id, may: ['report'], dryRun: false }, [mail]);
    },
    undo: (run) => {
      undoRun(services, run);
      writer.flush();
    },
    isWaitingFor: () => false,
  };
}
