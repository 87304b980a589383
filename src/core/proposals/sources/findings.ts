// The audit's repairs, as proposals.
import { day, distinct } from '../../base';
import { findOverBudget, type AuditFinding } from '../../guidance';
import { findLesson } from '../../learn';
import { citedBy, isQuestion, targetOf } from '../facts';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { DRIFT } from './drift/drift';
import { fewest, unlessRedrafted, type ScanSource } from './source';

/** The smallest edit of each line that teaches a lesson's mistake, in all its copies. */
export const REPAIRS: ScanSource = {
  async draft(inputs) {
    const { misleading } = await inputs.faults;
    const drafts = misleading.flatMap((finding) => draftOf(inputs, finding, misleading) ?? []);
    return distinct(drafts, ({ topic }) => topic);
  },
  whyGone: unlessRedrafted('repair', 'The line was corrected, or its lesson no longer holds.'),
};

/** The sections that could leave instructions which are over budget. */
export const MOVES: ScanSource = {
  async draft(inputs) {
    const findings = findOverBudget(await inputs.survey, inputs);
    return fewest(
      findings.flatMap((finding) => draftOf(inputs, finding) ?? []),
      inputs.proposals,
    );
  },
  whyGone: unlessRedrafted('move', 'The instructions are within their budget, or the section has changed.'),
};

/** The change that settles one of the audit's `findings`, if Forge knows one. */
export async function draftFix(
  inputs: Inputs,
  { finding, findings }: { finding: AuditFinding; findings: readonly AuditFinding[] },
): Promise<ProposalDraft | undefined> {
  if (finding.code !== 'stale') return draftOf(inputs, finding, findings);
  const drafts = [(await DRIFT.draft(inputs)) ?? []].flat().filter((draft) => targetOf(draft).path === finding.file);
  const asks = (draft: ProposalDraft): boolean => draft.evidence.some(({ ref }) => ref === refOf(finding));
  return drafts.find((draft) => isQuestion(draft) && asks(draft)) ?? drafts[0];
}

function draftOf(
  { lessons, now }: Inputs,
  finding: AuditFinding,
  all: readonly AuditFinding[] = [finding],
): ProposalDraft | undefined {
  const { repair, code, lessonId = '' } = finding;
  if (!repair) return undefined;
  const lesson = findLesson(lessons, lessonId);
  const lines = all.flatMap((each) =>
    each.repair === repair && code !== 'over_budget' ? [each, each.other ?? []].flat() : [],
  );
  return {
    ...repair,
    category: code === 'over_budget' ? 'move' : 'repair',
    source: repair.topic.replace(/:.*/, ''),
    author: 'forge',
    aliases: lesson?.aliases.map((alias) => repair.topic.replace(lesson.id, alias)),
    evidence: [
      ...lines.map((line) => ({ ref: refOf(line), timestamp: day(now), excerpt: line.text, label: 'Says' })),
      ...(lesson?.evidence ?? []),
    ],
    frictions: lesson ? citedBy(lesson) : [],
    lessonId: lesson?.id,
    // A move cures no mistake, so it comes after whatever does.
    score: lesson?.score ?? 1,
  };
}

function refOf({ file, line }: Pick<AuditFinding, 'file' | 'line'>): string {
  return `file:${file}:${line}`;
}
