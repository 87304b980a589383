import { ForgeError, count, forgetOneConversation, forgetProject } from '../../core/app';
import type { CliCommand } from '../command';

export const forgetCommand: CliCommand<{ project?: boolean }> = {
  usage: 'forget [conversation]',
  description: "remove a conversation's data from the store, for good",
  addOptions: (command) => command.option('--project', 'remove all that Forge wrote about the project instead'),
  async run({ project, args: [id], options, work }) {
    if ((id === undefined) === !options.project)
      throw new ForgeError('wrong_call', "Give either a conversation's id or --project.");
    const { conversations, left } = await (id === undefined
      ? forgetProject(project, work)
      : forgetOneConversation(project, id, work));
    const what =
      id === undefined ? `${project.name}, with ${count(conversations, 'conversation')}` : `the conversation ${id}`;
    const lines = left.map(({ file, reason }) => `Left ${file}: ${reason}.`);
    return { json: { conversations, left }, text: [`Forgot ${what}.`, ...lines].join('\n') };
  },
};
