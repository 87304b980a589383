import * as z from 'zod';
import { ERRORS, LAST_CALL, hookLogFolder } from '../../brief';
import { CONNECTIONS, labelOf, type Connection } from '../../proposals';
import { Store, type Project } from '../../store';
import { connectionStanding } from '../proposals/connections';

const LastCall = z.object({ at: z.string(), agent: z.string(), event: z.string() });
const Calls = LastCall.extend({ agents: z.record(z.string(), z.string()).catch({}) });
const HookError = z.object({ at: z.string(), message: z.string() });

export interface HookHealth {
  lastCall: z.infer<typeof LastCall> | undefined;
  /** The last ten, oldest first. */
  errors: z.infer<typeof HookError>[];
  /** The entries that Forge has in agents' settings. An `outdated` one is mended by connecting again. */
  connected: (Pick<Connection, 'agent' | 'via' | 'file'> & { label: string; outdated: boolean })[];
}

/** Hooks print nothing when they fail, so this is where their trouble shows. */
export function hookHealth(project: Project): HookHealth {
  return {
    lastCall: logOf(project).tryReadJson(LAST_CALL, LastCall),
    errors: hookErrors(project),
    connected: CONNECTIONS.flatMap((each) => {
      const standing = connectionStanding(project, each);
      const { agent, via, file } = each;
      return standing === 'absent' ? [] : { agent, via, file, label: labelOf(each), outdated: standing === 'outdated' };
    }),
  };
}

export function hookErrors(project: Project): HookHealth['errors'] {
  return logOf(project).readLines(ERRORS, HookError);
}

/** When each agent's hooks last called. */
export function lastCalls(project: Project): { agent: string; at: string }[] {
  const last = logOf(project).tryReadJson(LAST_CALL, Calls);
  return Object.entries(last ? { ...last.agents, [last.agent]: last.at } : {}).map(([agent, at]) => ({ agent, at }));
}

function logOf({ store, home, key }: Project): Store {
  return new Store(hookLogFolder({ storeRoot: store.root, homeRoot: home.root, projectKey: key }));
}
