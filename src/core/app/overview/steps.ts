// The way from a first scan to agents that are warned, and a team that is too.
import { count, sum } from '../../base';
import { isAnswerable, isOpen, isSure, type Lesson } from '../../learn';
import { isErrand, whyUnshared, type Proposal } from '../../proposals';
import { isConnected, type AgentReach } from '../agents/reach';

/** With one agent connected, another is worth a step of its own from this share of the conversations. */
const LEAST_SHARE = 0.1;

export interface Step {
  kind: 'review' | 'deepen' | 'connect' | 'share';
  /** What is left to do. Absent once it is done. */
  open?: {
    /** Why, in a sentence or two. Only code spans are markdown. */
    reason: string;
    /** The label of its button. */
    action: string;
    /** The proposal, the connection or the lesson to begin with. */
    subject?: string;
  };
}

export interface Standing {
  lessons: Lesson[];
  /** Those that agents can be told. */
  told: Lesson[];
  proposals: Proposal[];
  /** Those that await review, best first. */
  pending: Proposal[];
  agents: AgentReach[];
  isDeepened: boolean;
  isRepository: boolean;
}

/** In the order in which to take them. One that has nothing to work on is left out. */
export function stepsOf(standing: Standing): Step[] {
  return [review, deepen, connect, share].flatMap((step) => step(standing) ?? []);
}

function review({ proposals, pending }: Standing): Step | undefined {
  if (pending.length === 0) {
    const isReviewed = proposals.some((each) => !isErrand(each) && each.status !== 'dropped');
    return isReviewed ? { kind: 'review' } : undefined;
  }
  const repairs = pending.filter(({ category }) => category === 'repair' || category === 'drift').length;
  const mending =
    repairs === pending.length && repairs === 1 ? 'It corrects' : count(repairs, 'of them corrects', 'of them correct');
  const reason = [
    `Forge has drafted ${count(pending.length, 'change')} to what agents are given.`,
    ...(repairs > 0 ? [`${mending} a line that is no longer true.`] : []),
    'You read each as a diff, and can undo what you approve.',
  ].join(' ');
  const action = `Review ${count(pending.length, 'Proposal')}`;
  return { kind: 'review', open: { reason, action, subject: pending[0]?.id } };
}

function deepen({ lessons, isDeepened }: Standing): Step | undefined {
  if (isDeepened) return { kind: 'deepen' };
  const asked = lessons.filter((lesson) => isOpen(lesson) && isAnswerable(lesson) && !lesson.confirmed);
  if (asked.length === 0) return undefined;
  const gain = !asked.every(isSure)
    ? 'Counting cannot settle the candidates. Your own agent can judge them, and word the rules better.'
    : 'Your own agent can word these rules better, and find what you keep asking for.';
  const reason = `${gain} You see what would be sent, and how much, before anything is.`;
  return { kind: 'deepen', open: { reason, action: 'Deepen with Your Agent' } };
}

function connect({ agents }: Standing): Step | undefined {
  const [hasOne, total] = [agents.some(isConnected), sum(agents.map(({ conversations }) => conversations))];
  const next = agents.find(
    (each) =>
      each.connection &&
      !isConnected(each) &&
      (!hasOne || each.standing === 'outdated' || each.conversations > total * LEAST_SHARE),
  );
  if (!next && hasOne) return { kind: 'connect' };
  if (!next && agents.length > 0) return undefined;
  const reason = `Once connected, ${next?.name ?? 'an agent'} is briefed when it starts, and given the known fix straight after a known failure. You review the change to its settings first.`;
  const action = `Connect ${next?.name ?? 'an Agent'}`;
  return { kind: 'connect', open: { reason, action, subject: next?.connection?.label } };
}

function share({ told, proposals, isRepository }: Standing): Step | undefined {
  const applied = proposals.filter(({ status }) => status === 'applied');
  if (applied.some(({ category }) => category === 'share')) return { kind: 'share' };
  const shareable = told.filter(
    (lesson) => isRepository && lesson.scope === 'repository' && whyUnshared(lesson) === undefined,
  );
  // A rule in an instruction file reaches the team already.
  const lesson = shareable.find(({ id }) => !applied.some(({ lessonId }) => lessonId === id)) ?? shareable[0];
  if (!lesson) return undefined;
  const reason = `A shared lesson is a small file in the repository, so your colleagues' agents are warned too. One to begin with: ${lesson.title}.`;
  return { kind: 'share', open: { reason, action: 'Share This Lesson', subject: lesson.id } };
}
