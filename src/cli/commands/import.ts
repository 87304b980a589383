import type { CliCommand } from '../command';

export const importCommand: CliCommand = {
  usage: 'import',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
