import type { CliCommand } from '../command';

export const forgetCommand: CliCommand = {
  usage: 'forget',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
