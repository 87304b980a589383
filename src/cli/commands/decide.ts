// The decisions that a script may make too. Each finds all of its ids before it changes anything.
import {
  ForgeError,
  decideOnLesson,
  distinct,
  isOpen,
  isWaiting,
  lessonByTypedId,
  lessonOrProposalByTypedId,
  proposalByTypedId,
  proposalList,
  rejectProposal,
  reopenProposal,
  requireLesson,
  type Context,
  type Lesson,
  type Proposal,
} from '../../core/app';
import type { CliCommand, CliResult } from '../command';
import { visible } from '../terminal/text';
import { lessonJson } from './lessons';
import { proposalJson } from './proposals';

/** What became of one lesson or proposal. */
interface Decided {
  record: object;
  changed: boolean;
  lines: string[];
}

export const dismissCommand = closing('dismiss', 'dismissed', 'stop hearing of lessons, until you reopen them');
export const resolveCommand = closing(
  'resolve',
  'resolved',
  'mark lessons as fixed; one reopens if its mistake happens again',
);

export const rejectCommand: CliCommand<{ reason?: string }> = {
  usage: 'reject <id...>',
  description: "reject proposals; agents are no longer told a rejected rule's lesson",
  addOptions: (command) => command.option('--reason <text>', 'why, which is kept with the proposal'),
  run({ project, args, options }) {
    const proposals = args.map((typed) => proposalByTypedId(project, typed));
    for (const { id, status } of proposals) {
      if (status === 'applied') throw new ForgeError('refused', `${id} is applied. ${undoAdvice(id)}`);
      if (status === 'dropped') throw new ForgeError('refused', `${id} is dropped, and does not await review.`);
    }
    return decideEach(proposals, async (before) => {
      const changed = before.status === 'pending';
      const proposal = changed ? await rejectProposal(project, before.id, options.reason ?? '') : before;
      return { record: proposalJson(proposal), changed, lines: [describe(proposal, 'rejected', changed)] };
    });
  },
};

export const reopenCommand: CliCommand = {
  usage: 'reopen <id...>',
  description:
    'bring back lessons that were dismissed or resolved or whose change came back, and proposals that were rejected or put off',
  run(call) {
    const found = call.args.map((typed) => lessonOrProposalByTypedId(call.project, typed));
    for (const each of found) {
      if (!('category' in each)) continue;
      if (each.status === 'applied') throw new ForgeError('refused', `${each.id} is applied. ${undoAdvice(each.id)}`);
      if (each.status === 'dropped' && !isWaiting(each)) {
        const way = each.reason?.startsWith('lesson_')
          ? `It follows its lesson, ${each.lessonId}`
          : `"review ${each.id}" can edit it`;
        throw new ForgeError('refused', `${each.id} was dropped as ${each.reason}. ${way}.`);
      }
    }
    return decideEach(found, (each) =>
      'category' in each ? bringBack(call, each) : decideLesson(call, each, 'active'),
    );
  },
};

function closing(
  name: string,
  decision: 'dismissed' | 'resolved',
  description: string,
): CliCommand<{ reason?: string }> {
  return {
    usage: `${name} <id...>`,
    description,
    addOptions: (command) => command.option('--reason <text>', 'why, which is kept with the lesson'),
    run(call) {
      const lessons = call.args.map((typed) => lessonByTypedId(call.project, typed));
      return decideEach(lessons, (lesson) => decideLesson(call, lesson, decision, call.options.reason));
    },
  };
}

async function decideEach<T extends { id: string }>(
  found: T[],
  decide: (each: T) => Promise<Decided>,
): Promise<CliResult> {
  const results: Decided[] = [];
  for (const each of distinct(found, ({ id }) => id)) results.push(await decide(each));
  return {
    json: results.map(({ record, changed }) => ({ ...record, changed })),
    text: results.flatMap(({ lines }) => lines.map(visible)).join('\n'),
  };
}

async function decideLesson(
  context: Context,
  before: Lesson,
  decision: 'dismissed' | 'resolved' | 'active',
  reason?: string,
): Promise<Decided> {
  // Reopening a lesson that is open would overrule a challenge, also one that is still to come.
  const isAsked = before.awaitsDecision === true;
  const changed = decision === 'active' ? isAsked || !isOpen(before) : before.status !== decision || Boolean(reason);
  const earlier = proposalList(context).all;
  if (changed) await decideOnLesson(context, { lessonId: before.id, decision, reason: reason || undefined });
  const lesson = requireLesson(context.project, before.id);
  const own = proposalList(context).all.filter(({ lessonId = '' }) =>
    [lesson.id, ...lesson.aliases].includes(lessonId),
  );
  const consequences = own.flatMap(({ id, status, category }) => {
    if (status === 'applied')
      return isOpen(lesson) || category === 'share' ? [] : `  What you approved for it stays. ${undoAdvice(id)}`;
    if (status === 'rejected')
      return isOpen(lesson) ? `  Its proposal is still rejected. "reopen ${id}" brings it back.` : [];
    if (earlier.some((each) => each.id === id && each.status === status)) return [];
    return `  Its proposal ${id} ${status === 'pending' ? 'awaits review again' : 'is withdrawn'}.`;
  });
  if (lesson.shared && !isOpen(lesson))
    consequences.push(`  It is muted only for you. The team keeps ${lesson.shared.files[0]}.`);
  const state = decision !== 'active' ? decision : isAsked ? 'kept as a warning' : changed ? 'reopened' : 'open';
  return { record: lessonJson(lesson), changed, lines: [describe(lesson, state, changed), ...consequences] };
}

async function bringBack(context: Context, before: Proposal): Promise<Decided> {
  const changed = !proposalList(context).pending.some(({ id }) => id === before.id);
  const proposal = changed ? await reopenProposal(context.project, before.id) : before;
  return {
    record: proposalJson(proposal),
    changed,
    lines: [describe(proposal, changed ? 'reopened' : 'open', changed)],
  };
}

function describe({ id, title }: Lesson | Proposal, state: string, changed: boolean): string {
  return `${id} is ${changed ? '' : 'already '}${state}: ${title}`;
}

function undoAdvice(id: string): string {
  return `"review --undo ${id}" takes it back.`;
}
