// The trends as they may be passed around: with nothing that a person typed to an agent, and no path of a machine.
import { day, escapePattern, fromHome, tally, unescapeText, visibleText } from '../../base';
import { readProposals } from '../../formats';
import { findLesson, isSure, readLessons, readMinedLessons, type Lesson } from '../../learn';
import { targetOf, type Proposal } from '../../proposals';
import { REDACTED, maskSecrets, type Project } from '../../store';
import type { Rates, Trend } from '../../verify';
import type { Context } from '../context';
import { readScorecards } from '../proposals/rules';
import { describeKind } from '../proposals/wording';
import { readTrends } from './trends';

/** A path from a home folder, a drive or the root of the disk. A lone `/word` may be a command of the chat, and stays. */
const MACHINE_PATH =
  /(?:~[\\/]|(?<!\w)[A-Za-z]:[\\/]|\\\\(?=\w)|file:\/\/|(?<![\w.*>})\]/@-])\/(?!dev\/null)[\w.@+-]+\/)[^\s`"'“”‘’,;)]*/g;

export interface ReportedLesson extends Partial<Rates> {
  id: string;
  kind: Lesson['kind'];
  source: Lesson['source'];
  status: Lesson['status'];
  scope: Lesson['scope'];
  change: Trend['change'];
  /** Null when its words may be, or may quote, what somebody typed. */
  title: string | null;
  lastSeen: string;
}

export interface ReportedRule {
  id: string;
  approvedOn: string;
  path: string;
  action: 'added' | 'reworded' | 'retired';
  /** Null as for a lesson's title. */
  text: string | null;
  /** Its scorecard, where conversations show whether it is kept. */
  score: (Pick<Rates, 'before' | 'after' | 'smallSample'> & { summary: string }) | null;
}

export interface Report extends Record<'new' | 'worse' | 'fixed' | 'better' | 'same' | 'unclear', ReportedLesson[]> {
  project: string;
  since: string;
  /** The day of the project's newest activity. */
  until: string | null;
  /** How many started since the date, and how many earlier ones they are compared with, from which day on. */
  conversations: { after: number; before: number; comparedFrom: string | null };
  /** Candidates that came up since the date. They are only counted. */
  candidates: number;
  rules: ReportedRule[];
  /** The other changes that were approved, by their kind. A skill's name often comes from a prompt. */
  otherChanges: { kind: string; count: number }[];
}

export function readReport(context: Pick<Context, 'project'>, request: { since?: string }): Report {
  const { project } = context;
  const { since, until, before, after, trends } = readTrends(context, request);
  const mined = readMinedLessons(project);
  const listed = (...changes: Trend['change'][]): ReportedLesson[] =>
    trends
      .filter(({ lesson, change }) => changes.includes(change) && (isSure(lesson) || change === 'resolved'))
      .map(({ lesson, change, rates }) => {
        const { id, kind, source, status, scope, lastSeen } = lesson;
        // A model that words a lesson has read the prompts around it, and the miner has not.
        const worded = lesson.answered ? findLesson(mined, id) : lesson;
        const title = worded && isPublic(worded) ? shareable(project, worded.title) : null;
        return { id, kind, source, status, scope, change, title, lastSeen: day(lastSeen), ...rates };
      });
  const approved = readProposals(project).filter(
    ({ status, decidedAt = '' }) => status === 'applied' && decidedAt >= since,
  );
  const others = approved.filter((proposal) => !isRule(proposal)).map(describeKind);
  return {
    project: project.name,
    since: day(since),
    until: until ? day(until) : null,
    conversations: {
      after: after.length,
      before: before.length,
      comparedFrom: before[0] ? day(before[0].startedAt) : null,
    },
    new: listed('new'),
    worse: listed('worse'),
    fixed: listed('stopped', 'resolved'),
    better: listed('better'),
    same: listed('same'),
    unclear: listed('unclear'),
    candidates: trends.filter(({ lesson, change }) => !isSure(lesson) && /^(?:new|worse|better|same)$/.test(change))
      .length,
    rules: reportedRules(project, approved.filter(isRule)),
    otherChanges: tally(others).map(([kind, count]) => ({ kind, count })),
  };
}

function isRule({ category }: Proposal): boolean {
  return category === 'rule';
}

function reportedRules(project: Project, approved: Proposal[]): ReportedRule[] {
  const lessons = readLessons(project);
  const scorecards = approved.length > 0 ? readScorecards(project, lessons) : [];
  const timeOf = ({ decidedAt = '' }: Proposal): number => Date.parse(decidedAt);
  return approved
    .toSorted((left, right) => timeOf(left) - timeOf(right))
    .map((proposal) => {
      const { id, rule, author, lessonId, decidedAt = '' } = proposal;
      const lesson = findLesson(lessons, lessonId ?? '');
      const isQuotable = lessonId === undefined ? author === 'person' : lesson !== undefined && isPublic(lesson);
      const text = isQuotable ? (rule?.text ?? rule?.replaces) : undefined;
      const card = scorecards.find((each) => each.lessonId === lesson?.id && each.acceptedAt === decidedAt);
      return {
        id,
        approvedOn: day(decidedAt),
        path: targetOf(proposal).path,
        action: rule?.text === null ? 'retired' : rule?.replaces === undefined ? 'added' : 'reworded',
        text: text ? shareable(project, unescapeText(text)) : null,
        score: card?.measurable
          ? { before: card.before, after: card.after, smallSample: card.smallSample, summary: card.summary }
          : null,
      };
    });
}

/** Its words come from commands, their output or commits, or were written as a note for others to read. */
function isPublic({ kind, source, recordedBy, answered, imported }: Lesson): boolean {
  return kind === 'landmine' && !answered && !imported && (source !== 'manual' || recordedBy === 'person');
}

function shareable({ root, userHome }: Project, text: string): string {
  const folder = (path: string): RegExp => new RegExp(String.raw`(?<![\w.-])${escapePattern(path)}(?![\w-])`, 'g');
  const local = visibleText(maskSecrets(text).replaceAll(REDACTED, '…'))
    .replace(folder(root), '.')
    .replace(folder(userHome), '~');
  return fromHome(local, { alone: true }).replace(MACHINE_PATH, '<path>');
}
