import type { CliCommand } from '../command';

export const inspectCommand: CliCommand = {
  usage: 'inspect',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
