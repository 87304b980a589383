import type { CliCommand } from '../command';
import { runHook } from '../hook/run';

/** Reached only when an option comes before `hook`. Otherwise the hook's own small bundle runs. */
export const hookCommand: CliCommand<{ agent?: string; entry?: string }> = {
  usage: 'hook',
  description: "answer an agent's hook call on stdin; always exits 0",
  addOptions: (command) =>
    command
      .option('--agent <name>', 'codex, copilot-cli, copilot-chat, cursor or gemini (default: told from the input)')
      .option('--entry <name>', 'tells apart two entries for one agent, which then give one answer'),
  run({ options }) {
    runHook(options);
    return { text: '' };
  },
};
