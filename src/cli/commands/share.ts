import { lessonByTypedId, proposalByTypedId, proposeSharing } from '../../core/app';
import type { CliCommand } from '../command';
import { describeAwaiting, describeReviewed, recover, reviewNow } from '../review/review';
import { openTerminal } from '../terminal/terminal';
import { proposalJson } from './proposals';

export const shareCommand: CliCommand = {
  usage: 'share <id...>',
  description: 'propose a file in .forge/lessons for each lesson, which gives it to every clone',
  async run(call) {
    const lessonIds = call.args.map((typed) => lessonByTypedId(call.project, typed).id);
    const ids = await proposeSharing(call, lessonIds);
    const terminal = openTerminal(call.options);
    if (terminal) {
      await recover(call, terminal);
      return { text: describeReviewed(await reviewNow(call, terminal, ids)) };
    }
    return {
      json: ids.map((id) => proposalJson(proposalByTypedId(call.project, id))),
      text: describeAwaiting(ids),
    };
  },
};
