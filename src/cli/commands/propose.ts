import type { CliCommand } from '../command';

export const proposeCommand: CliCommand = {
  usage: 'propose',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
