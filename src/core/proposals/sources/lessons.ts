import { count, inlineCode } from '../../base';
import type { InstructionFiles } from '../../guidance';
import {
  describeConfirmation,
  describeDoubt,
  describeSupport,
  findLesson,
  isOpen,
  isProposable,
  isTellable,
  type Lesson,
} from '../../learn';
import { BATCH_SIZE, withdrawn, type Withdrawal } from '../batch';
import { isPersonal, targetOf } from '../facts';
import { MIN_RULE_OCCURRENCES, runGates, type GateContext } from '../gates/run';
import { whereNoted } from '../gates/said';
import type { Inputs } from '../inputs';
import { LOCAL_FILE, hasHome } from '../placement/home';
import type { Proposal, ProposalDraft } from '../proposal';
import { draftRuleLine, type RuleRequest } from '../rules';
import { unlessRedrafted, type ScanSource } from './source';

/** Drafts beyond what could enter this batch and the next would only lengthen the list of those waiting. */
const MAX_DRAFTS = BATCH_SIZE * 2;
/** A revert is advised wherever its files are touched. Only the latest few also earn a line that is always loaded. */
const MAX_REVERT_RULES = 2;
const REVERT_DAYS = 90;

const WITHDRAWN = 'lesson_';

const BY_A_MODEL = 'A model judged this and chose its words, and Forge checked them against the evidence.';

const HAPPENED: Record<Lesson['kind'], string> = {
  landmine: 'Agents ran into this',
  correction: 'You told agents this',
  workflow: 'Agents did this',
};

/** A rule for each lesson that deserves one, best first. */
export const LESSON_RULES: ScanSource = {
  draft: draftLessonRules,
  whyGone: unlessRedrafted(
    'lesson',
    'Its lesson was merged into another, went into a repair or a skill, or no longer calls for a rule.',
  ),
};

async function draftLessonRules(inputs: Inputs): Promise<ProposalDraft[]> {
  const { lessons, proposals, instructions } = inputs;
  const ignored = new Map((await inputs.ignored).map((finding) => [finding.lessonId, finding]));
  const taught = new Set((await inputs.faults).misleading.flatMap(({ repair, lessonId }) => (repair ? [] : lessonId)));
  const withProposal = (wanted: (proposal: Proposal) => boolean): Set<Lesson | undefined> =>
    new Set(proposals.filter(wanted).map(({ lessonId }) => (lessonId ? findLesson(lessons, lessonId) : undefined)));
  const curedOtherwise = withProposal(({ category, status }) => category !== 'rule' && /pending|applied/.test(status));
  const drafted = withProposal(({ category }) => category === 'rule');
  const decided = withProposal(({ category, status }) => category === 'rule' && /applied|rejected/.test(status));

  const worthy = lessons.filter(
    (lesson) =>
      (ignored.has(lesson.id) || deservesRule(lesson, instructions)) &&
      !lesson.shared &&
      !curedOtherwise.has(lesson) &&
      (!taught.has(lesson.id) || lesson.confirmed),
  );
  const since = worthy.some(({ source }) => source === 'git') ? newestActivity(inputs) - REVERT_DAYS * 86_400_000 : 0;
  const reverts = worthy
    .filter((lesson) => lesson.source === 'git' && Date.parse(lesson.lastSeen) >= since)
    .slice(0, MAX_REVERT_RULES);
  const eligible = worthy.filter((lesson) => lesson.source !== 'git' || lesson.confirmed || reverts.includes(lesson));
  const best = new Set(eligible.filter((lesson) => !decided.has(lesson)).slice(0, MAX_DRAFTS));

  return eligible
    .filter((lesson) => drafted.has(lesson) || best.has(lesson) || lesson.confirmed)
    .map((lesson) => {
      // A confirmed line is first proposed as the person's, so that no minimum applies. Later drafts only bring evidence.
      const author = lesson.confirmed && !lesson.confirmed.byScript && !drafted.has(lesson) ? 'person' : 'forge';
      const draft = draftRuleLine(inputs, ruleRequestOf(lesson, author));
      const line = ignored.get(lesson.id);
      const said = line
        ? `Line ${line.line} of ${inlineCode(line.file)} already says this, and is being ignored. ${line.message}`
        : whereNoted(draft.rule?.text ?? '', lesson, inputs.notes);
      return said ? { ...draft, said } : draft;
    });
}

/**
 * The proposals that change with their lessons: those of lessons that were dismissed, resolved, disproved or forgotten,
 * or have become candidates, are withdrawn, and those of lessons that were reopened or have become sure come back.
 */
export function changedWithLessons(context: GateContext, lessons: readonly Lesson[]): Proposal[] {
  const isBack = (proposal: Proposal): boolean =>
    proposal.status === 'dropped' &&
    proposal.reason?.startsWith(WITHDRAWN) === true &&
    !whyWithdrawn(proposal, lessons);
  return [
    ...withdrawn(context.proposals, (proposal) => whyWithdrawn(proposal, lessons)),
    ...context.proposals.filter(isBack).map((proposal) => runGates(proposal, context)),
  ];
}

export function ruleRequestOf(lesson: Lesson, author: RuleRequest['author']): RuleRequest {
  return { rule: lesson.rule, rationale: rationaleOf(lesson), author, lesson };
}

/** The time from which age counts. */
function newestActivity({ episodes, lessons }: Inputs): number {
  const times = lessons.map((lesson) => (lesson.source === 'manual' ? '' : lesson.lastSeen));
  return Date.parse([episodes[0]?.endedAt ?? '', ...times].sort().at(-1) ?? '');
}

function rationaleOf(lesson: Lesson): string {
  if (!lesson.confirmed) return historyOf(lesson) + (lesson.answered ? ` ${BY_A_MODEL}` : '');
  const confirmed = describeConfirmation(lesson.confirmed, true);
  return lesson.source === 'manual' ? confirmed : `${confirmed} ${historyOf(lesson)}`;
}

function historyOf(lesson: Lesson): string {
  if (lesson.source === 'manual') return `This landmine was ${describeSupport(lesson)}.`;
  if (lesson.source === 'git') return 'This was tried and then reverted.';
  const record = lesson.fixRecord;
  const fix = record
    ? ` The fix worked in ${record.worked} of the ${count(record.tried, 'conversation')} that tried it.`
    : '';
  const whose = lesson.team ? ` ${lesson.team.people} of ${count(lesson.team.of, 'person', 'people')} met it.` : '';
  return `${HAPPENED[lesson.kind]} in ${count(lesson.occurrences, 'conversation')} on ${count(lesson.days, 'day')}.${whose}${fix}`;
}

function deservesRule(lesson: Lesson, files: InstructionFiles): boolean {
  if (!isProposable(lesson) || !hasHome(lesson, files)) return false;
  if (lesson.confirmed) return true;
  if (lesson.unproposed || lesson.occurrences < MIN_RULE_OCCURRENCES) return false;
  // Without a reason or a remedy, a line would only tell the agent that something is difficult.
  if (lesson.source === 'git') return isTellable(lesson.error);
  return lesson.kind === 'correction' || (lesson.kind === 'landmine' && lesson.fix !== null);
}

function whyWithdrawn(proposal: Proposal, lessons: readonly Lesson[]): Withdrawal | undefined {
  // Retiring or rewording a rule is proposed because of what became of its lesson.
  if (!proposal.lessonId || proposal.rule?.replaces !== undefined) return undefined;
  const lesson = findLesson(lessons, proposal.lessonId);
  const [file] = lesson?.shared?.files ?? [];
  const isCovered = proposal.category === 'share' || (proposal.category === 'rule' && !isPersonal(proposal));
  if (file && isCovered)
    return { code: `${WITHDRAWN}shared`, detail: `The team shares its lesson, in ${inlineCode(file)}.` };
  // What a person wrote or asked for goes only when they close its lesson.
  if (isPersonal(proposal) && (!lesson || isOpen(lesson))) return undefined;
  if (!lesson) return { code: `${WITHDRAWN}gone`, detail: 'Its lesson is no longer known.' };
  if (lesson.status === 'active') return whyUnfit(proposal, lesson);
  const reason = lesson.statusReason ? ` ${lesson.statusReason}` : '';
  return { code: WITHDRAWN + lesson.status, detail: `Its lesson was ${lesson.status}.${reason}` };
}

function whyUnfit(proposal: Proposal, lesson: Lesson): Withdrawal | undefined {
  const doubt = describeDoubt(lesson);
  if (doubt) return { code: `${WITHDRAWN}candidate`, detail: `Its lesson is only a candidate. ${doubt}` };
  const scope = targetOf(proposal).path === LOCAL_FILE ? 'machine' : 'repository';
  if (proposal.category === 'rule' && lesson.scope !== 'repository' && lesson.scope !== scope) {
    return { code: `${WITHDRAWN}scope`, detail: `Its lesson holds only for one ${lesson.scope}.` };
  }
  return lesson.confirmed && !isProposable(lesson)
    ? { code: `${WITHDRAWN}masked`, detail: 'The line that you gave its lesson holds a masked credential.' }
    : undefined;
}
