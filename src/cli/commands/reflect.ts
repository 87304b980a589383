import { ForgeError, count, inferReflection } from '../../core/app';
import type { CliCommand } from '../command';

export const reflectCommand: CliCommand<{ auto?: boolean }> = {
  usage: 'reflect <episode>',
  description: 'write the retrospective and themes of an episode, given its id or the start of it',
  addOptions: (command) => command.option('--auto', 'infer the answers to the questions (required)'),
  async run({ project, args: [id = ''], options, work }) {
    if (!options.auto) {
      throw new ForgeError(
        'wrong_call',
        'Add --auto to have the answers inferred, or run "Forge: Reflect" in the editor to give your own.',
      );
    }
    const result = await inferReflection({ project, work }, id);
    const { retrospective, retro, landmines, decisions, proposal, suggestsMutation, notes } = result;
    const themes = result.themes.map(({ file }) => file);
    return {
      json: {
        retrospective,
        themes,
        retro,
        landmines: landmines.map((each) => each.id),
        proposal: proposal?.id ?? null,
        suggestsMutation,
        notes,
      },
      text: [
        `Retrospective: ${retrospective}`,
        `Findings and inferred answers: ${retro}`,
        ...themes.map((file) => `Theme: ${file}`),
        ...(result.noted ?? []).map(({ title }) => `Lesson from your notes: ${title}`),
        ...landmines.map(({ title }) => `Dead end: ${title}`),
        ...(decisions > 0 ? [`Filed ${count(decisions, 'design decision')} in ${result.decisionsFolder}.`] : []),
        ...(proposal ? [`A skill-worthy workflow awaits review: ${proposal.title} (${proposal.file})`] : []),
        ...(suggestsMutation
          ? ['There are now enough retrospectives for mutation analysis, in the editor or through "dossier mutation".']
          : []),
        ...notes,
      ].join('\n'),
    };
  },
};
