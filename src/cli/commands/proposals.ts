import type { CliCommand } from '../command';

export const proposalsCommand: CliCommand = {
  usage: 'proposals',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
