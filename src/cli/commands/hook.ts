import type { CliCommand } from '../command';
import { runHook } from '../hook/run';

/** Reached only when an option comes before `hook`. Otherwise the hook's own small bundle runs. */
export const hookCommand: CliCommand<{ agent?: string }> = {
  usage: 'hook',
  description: "answer an agent's hook call on stdin; always exits 0",
  addOptions: (command) => command.option('--agent <name>', 'claude-code or codex (default: told from the input)'),
  run({ options }) {
    runHook(options);
    return { text: '' };
  },
};
