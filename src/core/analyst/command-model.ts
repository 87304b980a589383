import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ForgeError, discardScratch, runProgram, type Environment, type ProgramResult } from '../base';
import { AGENT_COMMANDS, type AgentCommand } from './agent-commands';
import type { Model } from './analyst';

export interface CommandChoice {
  provider: keyof typeof AGENT_COMMANDS;
  /** The executable, or empty to find it on the PATH. */
  command: string;
  /** Empty for the agent's default. */
  model: string;
}

/** The user's own agent command as a model. It runs under their login, with as few of its powers as it allows. */
export function commandModel(choice: CommandChoice, env: Environment): Model {
  const agent: AgentCommand = AGENT_COMMANDS[choice.provider];
  const program = choice.command || choice.provider;
  let options: string[] | undefined;

  return {
    name: choice.model ? `${choice.provider} (${choice.model})` : choice.provider,
    async complete(prompt, signal) {
      // In an empty folder the agent finds no project instructions, settings or hooks. And should it save a
      // transcript after all, that belongs to no project, so Forge never learns from its own questions.
      const folder = mkdtempSync(join(tmpdir(), 'forge-analyst-'));
      const run = (args: string[], input = ''): Promise<ProgramResult> =>
        runProgram({ program, args: [...agent.subcommand, ...args], input, folder, env, signal });
      try {
        options ??= chooseOptions(program, agent, await run(['--help']));
        agent.prepare?.(folder);
        const result = await run([...options, ...(choice.model ? [`--model=${choice.model}`] : [])], prompt);
        const reply = agent.read(result.stdout);
        if (reply && 'text' in reply && result.exitCode === 0) return reply;
        const cause = reply && 'error' in reply ? reply.error : describeExit(result);
        throw new ForgeError('failed', `${program} failed: ${cause}`);
      } finally {
        discardScratch(folder, 'full');
      }
    },
  };
}

/** An unknown flag is an error, and versions differ, so only those that the command's help lists are passed. */
function chooseOptions(program: string, agent: AgentCommand, help: ProgramResult): string[] {
  if (help.exitCode !== 0) throw new ForgeError('not_started', `${program} --help failed: ${describeExit(help)}`);
  const listed = new Set(help.stdout.match(/--[a-z][\w-]*/g));
  const isListed = ([flag = '']: string[]): boolean => listed.has(flag);
  const missing = agent.required.find((option) => !isListed(option));
  if (missing) {
    throw new ForgeError(
      'not_started',
      `${program} lacks the option ${missing[0]}, without which Forge does not run it`,
    );
  }
  return [...agent.required, ...agent.optional.filter(isListed)].flat();
}

function describeExit({ exitCode, stdout, stderr }: ProgramResult): string {
  if (exitCode === 0) return 'it printed no answer';
  const lastLine = (stderr.trim() || stdout.trim()).split('\n').at(-1);
  return lastLine || (exitCode === null ? 'it was killed' : `it exited with code ${exitCode}`);
}
