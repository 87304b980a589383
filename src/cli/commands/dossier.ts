import { DossierKind, MAX_DOSSIER_TOKENS, handOutDossier } from '../../core/app';
import type { CliCommand } from '../command';

export const dossierCommand: CliCommand<{ tokens?: number; again?: boolean }> = {
  usage: 'dossier [kind] [id]',
  description: `print masked evidence with questions, for any model to answer; the kinds are ${DossierKind.options.join(', ')}`,
  addOptions: (command) =>
    command
      .option('--tokens <number>', `the most that it may take (default: ${MAX_DOSSIER_TOKENS})`, Number)
      .option('--again', 'include what answered dossiers have already shown'),
  async run({ project, work, args: [kind, subject], options: { tokens, again } }) {
    const dossier = await handOutDossier({ project, work }, { kind, subject, tokens, again }, 'the command line');
    return { json: dossier, text: dossier.text };
  },
};
