import { ForgeError, clip, shortHash, unescapeText } from '../base';
import { findLesson, type Lesson } from '../learn';
import { maskSecrets, type Project } from '../store';
import { targetOf } from './facts';
import { InstructionFiles } from './instruction-files';
import type { Proposal, ProposalDraft } from './proposal';
import { readProposals } from './records';
import { ruleText } from './rule-lines';
import { changeRule, hasRule } from './rule-placement';
import { readTarget, tryReadTarget } from './targets';

export interface RuleRequest {
  /** One imperative line, in which only code spans are markdown. */
  rule: string;
  rationale: string;
  author: ProposalDraft['author'];
  lesson?: Lesson;
}

/** One line for the instruction file that the project's agents load. */
export function draftRule(
  project: Project,
  request: RuleRequest,
  files = new InstructionFiles(project),
): ProposalDraft {
  const { author, lesson } = request;
  const text = ruleText(request.rule);
  if (!text) throw new ForgeError('wrong_call', 'A rule needs some text.');
  const path = files.ruleFile();
  const before = files.text(path);
  return {
    op: 'insert_skill',
    category: 'rule',
    source: lesson ? 'lesson' : 'request',
    author,
    topic: lesson ? lessonTopic(lesson.id) : `rule:${shortHash(text)}`,
    aliases: lesson?.aliases.map(lessonTopic),
    title: lesson?.title ?? titleOfRule(text),
    rationale: maskSecrets(request.rationale),
    changes: [{ path, before, after: changeRule(before, { text }) ?? before }],
    rule: { text },
    evidence: lesson?.evidence ?? [],
    frictions:
      lesson?.sightings.map(({ eventId, conversationId }) => ({ id: eventId, episodeId: conversationId })) ?? [],
    lessonId: lesson?.id,
    score: lesson?.score,
    risky: lesson?.riskyFix,
  };
}

/** Rewords an applied rule, or with null retires it. Undefined when its line is no longer in the file. */
export function draftRuleChange(
  project: Project,
  applied: Proposal,
  replacement: string | null,
): ProposalDraft | undefined {
  const replaces = applied.rule?.text;
  if (!replaces) return undefined;
  const { path } = targetOf(applied);
  const before = readTarget(project, path);
  const rule = { text: replacement === null ? null : ruleText(replacement) || null, replaces };
  const after = changeRule(before, rule);
  if (after === undefined) return undefined;
  const verb = rule.text === null ? 'Retire' : 'Reword';
  return {
    op: rule.text === null ? 'delete_skill' : 'update_skill',
    category: 'rule',
    source: 'rule-change',
    author: 'forge',
    topic: `${verb.toLowerCase()}:${applied.id}`,
    title: `${verb} the rule: ${titleOfRule(replaces)}`,
    rationale: `${verb}s a rule that was approved earlier.`,
    changes: [{ path, before, after }],
    rule,
    evidence: applied.evidence,
    frictions: applied.frictions,
    lessonId: applied.lessonId,
  };
}

/** A lesson's rule that waits for review, or that was approved and is still in its file. */
export function standingRule(project: Project, lesson: Lesson, status: 'pending' | 'applied'): Proposal | undefined {
  return readProposals(project).find((proposal) => {
    const text = proposal.rule?.text;
    if (!text || proposal.status !== status || !findLesson([lesson], proposal.lessonId ?? '')) return false;
    return status === 'pending' || hasRule(tryReadTarget(project, targetOf(proposal).path), text);
  });
}

export function titleOfRule(text: string): string {
  return clip(unescapeText(text), 120);
}

function lessonTopic(lessonId: string): string {
  return `lesson:${lessonId}`;
}
