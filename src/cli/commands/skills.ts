import type { CliCommand } from '../command';

export const skillsCommand: CliCommand = {
  usage: 'skills',
  description: 'not built yet',
  run: () => ({ text: 'This command is not built yet.', failed: true }),
};
