import { codeBlock, count, day, inlineCode, inlineText } from '../../base';
import { capitalise } from '../../guidance';
import { changedLines, targetOf, type Proposal, type Recurrence, type Watched } from '../../proposals';
import type { Retrospective } from '../../reflect';

export interface Mutation {
  recurrence: Recurrence;
  proposal: Proposal;
}

/** A way of working that several retrospectives credit. */
export interface CreditedPattern {
  name: string;
  count: number;
  /** The proposal that was given its evidence. */
  proposal?: Proposal;
}

interface Analysis {
  date: string;
  retrospectives: readonly Retrospective[];
  mutations: Mutation[];
  watching: Watched[];
  candidates: CreditedPattern[];
}

const CITED = 5;

export function renderReport({ date, retrospectives, mutations, watching, candidates }: Analysis): string {
  const span = `${day(retrospectives[0]?.timestamp ?? date)} to ${day(retrospectives.at(-1)?.timestamp ?? date)}`;
  const confidences = mutations.map(({ recurrence }) => recurrence.confidence);
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n') || 'None.';
  const blocks = [
    `# Skill Mutation Proposal — ${date}`,
    `**Based on:** ${count(retrospectives.length, 'retrospective')}, ${span}`,
    `**Analysis confidence:** ${capitalise((['high', 'medium'] as const).find((each) => confidences.includes(each)) ?? 'low')}`,
    ...mutations.flatMap((mutation, index) => renderMutation(mutation, index + 1, retrospectives.length)),
    '## Insufficient Evidence (Watching)',
    list(watching.map((each) => `**${each.type}** (${each.count}/${retrospectives.length}): ${each.reason}.`)),
    '## New Skill Candidates',
    list(
      candidates.map(
        ({ name, count: times, proposal }) =>
          `**${inlineText(name)}** (${count(times, 'retrospective')})${proposal ? `: evidence added to ${proposal.id}.` : ''}`,
      ),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function renderMutation({ recurrence, proposal }: Mutation, number: number, total: number): string[] {
  const { type, supporting, skill, confidence } = recurrence;
  const target = targetOf(proposal);
  const { added, removed } = changedLines(target);
  const cited = supporting.slice(-CITED).map(({ name, task }) => `- [${inlineText(task)}](<../../${name}>)`);
  const standing = {
    pending: 'waits for review',
    applied: 'is already applied',
    rejected: 'was rejected, and there is too little new evidence to ask again',
    dropped: `was dropped by a gate (${proposal.reason})`,
  }[proposal.status];
  return [
    `## Proposal ${number}: ${inlineText(skill?.name ?? target.path)} — guard against ${type.replaceAll('-', ' ')}`,
    `**Evidence:** ${type} in ${supporting.length}/${total} retrospectives\n\n${cited.join('\n')}`,
    `**Current text:**\n\n> ${inlineText(removed.join(' ') || skill?.description || 'Nothing on this.')}`,
    `**Proposed change:** ${removed.length > 0 ? 'replace it in' : 'add to'} ${inlineCode(target.path)}\n\n${codeBlock(added.join('\n').trim(), 'markdown')}`,
    `**Expected impact:** Fewer episodes like these ${supporting.length}. Proposal ${proposal.id} ${standing}.`,
    `**Confidence:** ${capitalise(confidence)}`,
  ];
}
