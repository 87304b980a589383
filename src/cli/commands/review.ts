import { ForgeError, compareText, count, proposalByTypedId, proposalList, type Context } from '../../core/app';
import type { CliCommand } from '../command';
import { describeReviewed, recover, reviewNow } from '../review/review';
import { requireTerminal } from '../terminal/terminal';

export const reviewCommand: CliCommand<{ undo?: boolean }> = {
  usage: 'review [id...]',
  description: 'read each proposal with its evidence and diff, and approve, edit or reject it; needs a terminal',
  addOptions: (command) => command.option('--undo', 'go through the applied changes instead, newest first'),
  async run(call) {
    const { options, args } = call;
    const instead = 'No flag approves. "proposals --json" lists what waits.';
    const terminal = requireTerminal(options, '"review"', instead);
    // Whether a change is applied is only known once an interrupted one is mended.
    await recover(call, terminal);
    const named = args.map((typed) => proposalByTypedId(call.project, typed));
    const unapplied = options.undo && named.find(({ status }) => status !== 'applied');
    if (unapplied)
      throw new ForgeError('refused', `${unapplied.id} is ${unapplied.status}, so there is nothing to undo.`);
    const { ids, none } = options.undo ? applied(call) : waiting(call);
    const chosen = named.length > 0 ? named.map(({ id }) => id) : ids;
    return { text: chosen.length > 0 ? describeReviewed(await reviewNow(call, terminal, chosen)) : none };
  },
};

function waiting(context: Context): { ids: string[]; none: string } {
  const { all, pending } = proposalList(context);
  const later = all.filter(({ status }) => status === 'pending').length - pending.length;
  const rest = later > 0 ? ` You put off ${count(later, 'proposal')}: "proposals" gives the ids to review.` : '';
  return { ids: pending.map(({ id }) => id), none: `No proposals await review.${rest}` };
}

function applied(context: Context): { ids: string[]; none: string } {
  const newestFirst = proposalList(context)
    .all.filter(({ status }) => status === 'applied')
    .sort((left, right) => compareText(right.decidedAt ?? '', left.decidedAt ?? ''));
  return { ids: newestFirst.map(({ id }) => id), none: 'Nothing has been applied.' };
}
