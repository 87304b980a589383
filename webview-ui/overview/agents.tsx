import type { VNode } from 'preact';
import { count, localTime, type AgentReach } from '../../src/core/app';
import { Link, Prose } from '../shared/parts';
import type { PartProps } from './protocol';

/** Whether advice really arrives, by what the agents' hooks have done. */
export function Agents({ overview: { agents, hookError }, send }: PartProps): VNode {
  const calling = agents.filter(({ standing }) => standing === 'calling');
  const connect = ({ connection, standing }: AgentReach): VNode | false =>
    /^(?:absent|outdated)$/.test(standing) && (
      <Link
        label={`Connect ${connection?.label}`}
        onClick={() => send({ type: 'go', to: 'connect', id: connection?.label })}
      >
        Connect
      </Link>
    );
  return (
    <section class={`notice ${calling.length > 0 ? 'good' : 'warning'}`} aria-label="Agents">
      <strong>
        {calling.length > 0
          ? `${calling.map(({ name }) => name).join(' and ')} ${calling.length > 1 ? 'are' : 'is'} listening to Forge.`
          : 'No agent is being warned automatically.'}
      </strong>
      <ul class="agents">
        {agents.map((agent) => (
          <li>
            {agent.name}
            {agent.conversations > 0 && <span class="muted"> ({count(agent.conversations, 'conversation')})</span>}{' '}
            <Prose text={describe(agent)} /> {connect(agent)}
          </li>
        ))}
        {hookError && (
          <li>
            A hook failed on {localTime(hookError.at)}: {hookError.message}
          </li>
        )}
      </ul>
    </section>
  );
}

function describe({ standing, connection, canAsk, told, lastCallAt = '' }: AgentReach): string {
  const otherwise = canAsk ? ', but can ask the MCP server.' : '.';
  switch (standing) {
    case 'unsupported':
      return `has no hooks that Forge can use${otherwise}`;
    case 'absent':
      return `is not connected${otherwise}`;
    case 'outdated':
      return 'is connected by an old entry that some shells cannot run.';
    case 'waiting':
      return `is connected, and Forge has not heard from it yet. Start a new conversation. ${connection?.note ?? ''}`;
    case 'silent':
      return `is connected, but its latest conversation did not call Forge. ${connection?.note ?? 'A worktree needs a connection of its own.'}`;
    case 'calling':
      return told.lastAt
        ? `was told ${count(told.lessons, 'lesson')} in ${count(told.conversations, 'conversation')}, last on ${localTime(told.lastAt)}.`
        : `last called on ${localTime(lastCallAt)}, and has needed no warning so far.`;
  }
}
