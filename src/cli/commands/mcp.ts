import type { CliCommand } from '../command';

export const mcpCommand: CliCommand = {
  usage: 'mcp',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
