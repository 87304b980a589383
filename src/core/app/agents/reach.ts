// Whether advice really reaches the agents that work in a project. An entry in a settings file does not prove it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { agentName, byTime, groupBy, unique } from '../../base';
import { readProposals } from '../../formats';
import { listConversations } from '../../observe';
import { CONNECTIONS, labelOf, type Proposal } from '../../proposals';
import type { Project } from '../../store';
import { readDeliveries } from './deliveries';
import { hookHealth, lastCalls } from './health';

/** What shows that an agent is used in a project for which there are no transcripts. */
const TRACES: Record<string, string[]> = {
  'claude-code': ['CLAUDE.md', '.claude'],
  codex: ['.codex'],
  copilot: ['.github/copilot-instructions.md', '.github/instructions'],
  cursor: ['.cursor', '.cursorrules'],
  gemini: ['GEMINI.md', '.gemini'],
};

/** An agent writes a conversation's first record a moment after the hooks of its start have run. */
const SLACK_MS = 60_000;

export interface AgentReach {
  agent: string;
  name: string;
  /** Those that were read on this machine. */
  conversations: number;
  /**
   * `unsupported`: it has no hooks that Forge can use. `waiting`: connected, and no call of it is on record. `silent`: it
   * has worked since it was connected, and did not call. `calling`: its hooks run.
   */
  standing: 'unsupported' | 'absent' | 'outdated' | 'waiting' | 'silent' | 'calling';
  /** The label of its hooks' connection, and what it asks of a person before it runs them. */
  connection?: { label: string; note?: string };
  /** It can ask through an MCP server, whatever its hooks do. */
  canAsk: boolean;
  lastCallAt?: string;
  told: { lessons: number; conversations: number; lastAt?: string };
}

/** The agents that the project uses, the busiest first. */
export function agentsReached(project: Project): AgentReach[] {
  const { connected } = hookHealth(project);
  const own = listConversations(project).filter(({ fromGit }) => !fromGit);
  const worked = groupBy(own, ({ agent }) => familyOf(agent));
  const given = readDeliveries(project);
  const told = groupBy(given, ({ agent }) => familyOf(agent));
  const calls = groupBy(byTime([...lastCalls(project), ...given]), ({ agent }) => familyOf(agent));
  const proposals = readProposals(project);
  const traced = Object.keys(TRACES).filter((agent) =>
    TRACES[agent]?.some((path) => existsSync(join(project.root, path))),
  );
  const used = [...(own.length > 0 ? worked.keys() : traced), ...connected.map(({ agent }) => agent), ...calls.keys()];

  return unique(used)
    .map((agent): AgentReach => {
      const [conversations = [], deliveries = []] = [worked.get(agent), told.get(agent)];
      const connection = CONNECTIONS.find((each) => each.agent === agent && each.via === 'hooks');
      const entry = connected.find((each) => each.agent === agent && each.via === 'hooks');
      const lastCallAt = calls.get(agent)?.at(-1)?.at;
      const changed = lastWritten(proposals.filter(({ topic }) => topic === `connection:${agent}:hooks`));
      const quietSince = Math.max(Date.parse(changed) || 0, Date.parse(lastCallAt ?? '') || 0);
      const isSilent =
        quietSince > 0 && conversations.some(({ startedAt }) => Date.parse(startedAt) > quietSince + SLACK_MS);
      // A plugin's hooks are in no settings file, and show only by calling.
      const hasCalled = lastCallAt !== undefined && lastCallAt > changed;
      const standing = (): AgentReach['standing'] => {
        if (!connection) return 'unsupported';
        if (!entry) return hasCalled && !isSilent ? 'calling' : 'absent';
        return entry.outdated ? 'outdated' : isSilent ? 'silent' : hasCalled ? 'calling' : 'waiting';
      };
      return {
        agent,
        name: agentName(agent),
        conversations: conversations.length,
        standing: standing(),
        connection: connection && { label: labelOf(connection), note: connection.note },
        canAsk: connected.some((each) => each.agent === agent && each.via === 'mcp'),
        lastCallAt,
        told: {
          lessons: unique(deliveries.map(({ lessonId }) => lessonId)).length,
          conversations: unique(deliveries.map(({ conversationId }) => conversationId)).length,
          lastAt: deliveries.at(-1)?.at,
        },
      };
    })
    .sort((left, right) => right.conversations - left.conversations);
}

export function isConnected({ standing }: AgentReach): boolean {
  return /^(?:waiting|silent|calling)$/.test(standing);
}

function lastWritten(proposals: Proposal[]): string {
  const steps = proposals
    .flatMap((proposal) => proposal.steps)
    .filter(({ action }) => /^(?:applied|undone)$/.test(action));
  return byTime(steps).at(-1)?.at ?? '';
}

/** Whether Forge can get through to an agent in any way. */
export function isReached(agent: AgentReach): boolean {
  return isConnected(agent) || agent.canAsk;
}

/** Copilot's chat and its command line are connected by one file. */
function familyOf(agent: string): string {
  return agent.startsWith('copilot') ? 'copilot' : agent;
}
