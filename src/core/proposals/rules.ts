import { ForgeError, clip, count, groupBy, inlineCode, inlineText, shortHash, splitSpans, unescapeText } from '../base';
import { readTarget, tryReadTarget } from '../guidance';
import { findLesson, type Lesson } from '../learn';
import { maskSecrets } from '../store';
import { citedBy, targetOf } from './facts';
import type { Inputs } from './inputs';
import type { Proposal, ProposalDraft, RuleChange } from './proposal';
import { LOCAL_FILE, placeRule } from './placement/home';
import { changeRule, hasRule } from './placement/lines';

const BULLET = /^\s*[-*+]\s+/;

export interface RuleRequest {
  /** One imperative line, in which only code spans are markdown. */
  rule: string;
  rationale: string;
  author: ProposalDraft['author'];
  lesson?: Lesson;
}

/** One line, for the place where the agents that need it will read it. */
export function draftRuleLine(inputs: Inputs, request: RuleRequest): ProposalDraft {
  const { author, lesson } = request;
  const text = ruleText(request.rule);
  if (!text) throw new ForgeError('wrong_call', 'A rule needs some text.');
  const { path, rule } = placeRule(inputs, text, lesson);
  const before = inputs.instructions.text(path);
  return {
    category: 'rule',
    source: lesson ? 'lesson' : 'request',
    author,
    topic: lesson ? lessonTopic(lesson.id) : `rule:${shortHash(text)}`,
    aliases: lesson?.aliases.map(lessonTopic),
    title: lesson?.title ?? titleOfRule(text),
    rationale: maskSecrets(request.rationale),
    changes: [{ path, before, after: changeRule(before, rule) ?? before }],
    rule,
    notes: notesOn(path, before, rule, lesson),
    evidence: lesson?.evidence ?? [],
    frictions: lesson ? citedBy(lesson) : [],
    lessonId: lesson?.id,
    // A line for one person matters less than one for the team.
    score: lesson && lesson.score / (path === LOCAL_FILE ? 2 : 1),
    risky: lesson?.riskyFix,
  };
}

/** Rewords an applied rule, or with null retires it. Undefined when its line is no longer in the file. */
export function draftRuleChange(
  root: string,
  applied: Proposal,
  replacement: string | null,
): ProposalDraft | undefined {
  const replaces = applied.rule?.text;
  if (!replaces) return undefined;
  const { path } = targetOf(applied);
  const before = readTarget(root, path);
  const rule = { text: replacement === null ? null : ruleText(replacement) || null, replaces };
  const after = changeRule(before, rule);
  if (after === undefined) return undefined;
  const verb = rule.text === null ? 'Retire' : 'Reword';
  return {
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
export function standingRule(
  { tree, proposals }: Inputs,
  lesson: Lesson,
  status: 'pending' | 'applied',
): Proposal | undefined {
  return proposals.find((proposal) => {
    const text = proposal.rule?.text;
    if (!text || proposal.status !== status || !findLesson([lesson], proposal.lessonId ?? '')) return false;
    return status === 'pending' || hasRule(tryReadTarget(tree, targetOf(proposal).path), text);
  });
}

export interface AcceptedRule {
  lesson: Lesson;
  /** The latest applied wording. */
  proposal: Proposal;
}

export function acceptedRules(all: readonly Proposal[], lessons: readonly Lesson[]): AcceptedRule[] {
  // Snapshots are numbered in the order of their changes, which times alone can leave tied.
  const turnOf = ({ steps }: Proposal): number => steps.findLast((action) => action.snapshot)?.snapshot?.index ?? 0;
  const applied = all
    .filter((proposal) => proposal.status === 'applied' && proposal.category === 'rule')
    .sort((left, right) => turnOf(left) - turnOf(right));
  return [...groupBy(applied, ({ lessonId }) => findLesson(lessons, lessonId ?? ''))].flatMap(([lesson, proposals]) => {
    const proposal = proposals.at(-1);
    return lesson && proposal && proposal.rule?.text !== null ? { lesson, proposal } : [];
  });
}

/** Makes mined text fit to stand as one list item in an instruction file. */
export function ruleText(rule: string): string {
  // Claude Code and Gemini load the file named after an `@`, unless it stands in a code span.
  const quoted = splitSpans(maskSecrets(rule).replace(BULLET, '')).map((span) =>
    span.code ? inlineCode(span.text) : span.text.replace(/(?<=^|\s)@[^\s`]*[^\s`.,;:]/g, (path) => inlineCode(path)),
  );
  return inlineText(quoted.join(''));
}

export function titleOfRule(text: string): string {
  return clip(unescapeText(text), 120);
}

function notesOn(path: string, before: string | null, { within }: RuleChange, lesson?: Lesson): string[] | undefined {
  const ignore = before === null ? ' Keep that file out of git.' : '';
  const notes = [
    path === LOCAL_FILE && `It holds only on this machine, so it goes to your own ${inlineCode(path)}.${ignore}`,
    within &&
      `Codex reads only the first ${count(within, 'byte')} of this file. The rule stands within them, and pushes as much out at the end.`,
    lesson?.task && `A rule only works around this. The cure is a task, on the lesson's page: ${lesson.task.text}`,
  ].filter((note) => typeof note === 'string');
  return notes.length > 0 ? notes : undefined;
}

function lessonTopic(lessonId: string): string {
  return `lesson:${lessonId}`;
}
