import { Option, type Command } from 'commander';
import {
  CONNECTION_STANDINGS,
  ForgeError,
  connectionChoices,
  describeError,
  describeUnchangedEntry,
  describeUnmadeEntry,
  proposeConnection,
  readScanState,
  unique,
  type ConnectionChoice,
  type Context,
} from '../../core/app';
import type { CliCall, CliCommand, CliResult } from '../command';
import { describeAwaiting, describeReviewed, recover, reviewNow } from '../review/review';
import { openTerminal } from '../terminal/terminal';

const WAYS: ConnectionChoice['via'][] = ['hooks', 'mcp', 'skill'];

interface Options {
  via?: ConnectionChoice['via'];
  remove?: boolean;
}

/** What came of asking for one entry. With neither a proposal nor an error, the file is already as wanted. */
interface Drafted extends ConnectionChoice {
  proposal: NonNullable<Awaited<ReturnType<typeof proposeConnection>>> | null;
  error: string | null;
}

export const connectCommand: CliCommand<Options> = {
  usage: 'connect [agent]',
  description: "propose Forge's hooks, MCP server and skill for an agent's settings; with no agent, list the choices",
  addOptions: (command) => withVia(command).option('--remove', 'the same as "disconnect"'),
  run: (call) => changeConnection(call, !call.options.remove),
};

export const disconnectCommand: CliCommand<Options> = {
  usage: 'disconnect [agent]',
  description: "propose to take Forge's entries out of an agent's settings; with no agent, list what is connected",
  addOptions: withVia,
  run: (call) => changeConnection(call, false),
};

function withVia(command: Command): Command {
  return command.addOption(new Option('--via <way>', 'only this way (default: all that the agent has)').choices(WAYS));
}

async function changeConnection(call: CliCall<Options>, connect: boolean): Promise<CliResult> {
  const [agent] = call.args;
  const { via } = call.options;
  const choices = connectionChoices(call);
  if (agent === undefined)
    return list(
      choices.filter((each) => !via || each.via === via),
      connect,
    );

  const chosen = choicesOf(choices, agent, via);
  const terminal = openTerminal(call.options);
  if (terminal) await recover(call, terminal);
  const drafted: Drafted[] = [];
  for (const choice of chosen) drafted.push(await draft(call, choice, connect));
  const ids = drafted.flatMap(({ proposal }) => (proposal?.status === 'pending' ? proposal.id : []));
  const lines = drafted.map((each) => `${each.label}: ${describeDrafted(each, connect)}`);
  const failed = drafted.some(({ proposal, error }) => error !== null || (proposal && proposal.status !== 'pending'));
  const scan =
    connect && !readScanState(call.project)
      ? ['Agents are told only the team\'s shared lessons until you run "scan".']
      : [];
  if (terminal) {
    terminal.show(lines);
    return { text: [describeReviewed(await reviewNow(call, terminal, ids)), ...scan].join('\n'), failed };
  }
  const next = ids.length > 0 ? [describeAwaiting(ids)] : [];
  return { json: drafted, text: [...lines, ...next, ...scan].join('\n'), failed };
}

function list(all: ConnectionChoice[], connect: boolean): CliResult {
  const choices = all.filter(({ standing }) => connect || standing !== 'absent');
  if (choices.length === 0) return { json: [], text: 'No agent is connected in this project.' };
  const row = (agent: string, via: string, file: string, standing: string): string =>
    `${agent.padEnd(13)}${via.padEnd(7)}${file.padEnd(35)}${standing}`;
  const benefits = connect ? unique(choices.map(({ via, benefit }) => `${via.padEnd(7)}${benefit}`)) : [];
  const lines = [
    row('Agent', 'Via', 'File', 'Standing'),
    ...choices.map(({ agent, via, file, standing }) =>
      row(agent, via, file, CONNECTION_STANDINGS[standing] || 'not connected'),
    ),
    ...(connect ? ['', ...benefits] : []),
    '',
    `Run "${connect ? 'connect' : 'disconnect'} AGENT", with --via for one way only.`,
  ];
  return { json: choices, text: lines.join('\n') };
}

/** An agent is named by its id, by the start of it as in `claude`, or by its product's name as in `copilot-cli`. */
function choicesOf(choices: ConnectionChoice[], typed: string, via: Options['via']): ConnectionChoice[] {
  const agents = unique(choices.map(({ agent }) => agent));
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/\s+/g, '-')
    .replace(/-(?:cli|chat)$/, '');
  const [agent, ...others] = agents.includes(name) ? [name] : agents.filter((each) => name && each.startsWith(name));
  if (!agent) throw new ForgeError('wrong_call', `Forge cannot connect "${typed}". It connects ${agents.join(', ')}.`);
  if (others.length > 0) throw new ForgeError('wrong_call', `"${typed}" could be ${[agent, ...others].join(' or ')}.`);
  const own = choices.filter((each) => each.agent === agent);
  const chosen = own.filter((each) => !via || each.via === via);
  if (chosen.length > 0) return chosen;
  throw new ForgeError(
    'wrong_call',
    `${agent} has no ${via} entry of its own, only ${own.map((each) => each.via).join(' and ')}.`,
  );
}

/** A settings file that cannot be changed costs only its own entry. */
async function draft(context: Context, choice: ConnectionChoice, connect: boolean): Promise<Drafted> {
  try {
    const proposal = await proposeConnection(context, { label: choice.label, connect });
    return { ...choice, proposal: proposal ?? null, error: null };
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return { ...choice, proposal: null, error: describeError(error) };
  }
}

function describeDrafted({ file, proposal, error }: Drafted, connect: boolean): string {
  if (error !== null) return error;
  if (!proposal) return describeUnchangedEntry(file, connect);
  return proposal.status === 'pending' ? `${proposal.id} would change ${file}.` : describeUnmadeEntry(file, proposal);
}
