import { ForgeError } from '../../core/store/errors';
import { count } from '../../core/text/format';
import { forgetOneConversation, forgetProject } from '../../core/upkeep/forget';
import type { CliCommand } from '../command';

export const forgetCommand: CliCommand<{ project?: boolean }> = {
  usage: 'forget [conversation]',
  description: "remove a conversation's data from the store, for good",
  addOptions: (command) => command.option('--project', "remove all of the project's data instead"),
  async run({ project, args: [id], options, work }) {
    if ((id === undefined) === !options.project)
      throw new ForgeError('wrong-call', "Give either a conversation's id or --project.");
    if (id !== undefined) await forgetOneConversation(project, id, work);
    const conversations = id === undefined ? await forgetProject(project, work) : 1;
    const what =
      id === undefined ? `${project.name}, with ${count(conversations, 'conversation')}` : `the conversation ${id}`;
    return { json: { conversations }, text: `Forgot ${what}.` };
  },
};
