import { readAnswers } from '../../analyst';
import { distinct } from '../../base';
import { isJob, isOpen, isSure, readHotspots, readLessons, type Hotspot, type Lesson } from '../../learn';
import { hookErrors, type HookHealth } from '../agents/health';
import { agentsReached, type AgentReach } from '../agents/reach';
import { auditGuidance, type ListedFinding } from '../audit/audit';
import { auditLimit } from '../audit/limits';
import type { Context } from '../context';
import { proposalList } from '../proposals/review';
import { describeScanned, readScanState, type ScanState } from '../scan/state';
import { findingOf, tollOf, worthTelling, type Finding, type Toll } from './findings';
import { newsOf, visitsWith, type News, type Visits } from './news';
import { stepsOf, type Step } from './steps';

/** In fewer conversations than this, a mistake has had little chance to come twice. */
const FEW_CONVERSATIONS = 10;
/** As many as fit on one screen with the next step. */
const MOST_SHOWN = 3;
const WEEK_MS = 7 * 86_400_000;

export interface Overview {
  /** Such as "12 commits and 3 conversations". */
  sources: string;
  scan: Pick<ScanState, 'scannedAt' | 'conversations' | 'gitFailed' | 'notes' | 'skipped' | 'unreadCheckpoints'>;
  /** Too few to have filled the page. */
  hasFewTranscripts: boolean;
  toll: Toll;
  /** The best sure lessons or, where conversations gave none, the best candidates. */
  findings: Finding[];
  /** All sure lessons, of which `findings` are the first. */
  sure: number;
  candidates: number;
  /** What needs no transcripts. It leads where those gave little, and is absent elsewhere. */
  groundwork?: {
    audit: ListedFinding[];
    audited: number;
    auditLimit?: string;
    reverts: Finding[];
    hotspots: Omit<Hotspot, 'evidence'>[];
  };
  /** Reverted changes that are in the code again, on which the person has yet to decide. */
  returned: Pick<Lesson, 'id' | 'title'>[];
  steps: Step[];
  agents: AgentReach[];
  /** The latest, if it is recent. */
  hookError?: HookHealth['errors'][number];
  news?: Omit<News, 'fresh'> & { fresh: Finding[] };
  /** To be kept, and handed back at the next look. */
  visits: Visits;
}

/** The page that a person starts from. Undefined before the first scan. */
export async function readOverview(
  { project }: Pick<Context, 'project'>,
  keptVisits?: unknown,
): Promise<Overview | undefined> {
  const state = readScanState(project);
  if (!state) return undefined;
  const { scannedAt, conversations, gitFailed, notes, skipped, unreadCheckpoints } = state;
  const [lessons, agents, now] = [readLessons(project), agentsReached(project), project.now()];
  const { all: proposals, pending } = proposalList({ project });
  const told = worthTelling(lessons, proposals);
  const candidates = lessons.filter((lesson) => isOpen(lesson) && !isSure(lesson) && !isJob(lesson));
  const shown = (some: Lesson[]): Finding[] => some.slice(0, MOST_SHOWN).map((each) => findingOf(each, proposals));

  const fromTranscripts = told.filter(({ source }) => source === 'transcript').length;
  const hasFewTranscripts = conversations < FEW_CONVERSATIONS && fromTranscripts < MOST_SHOWN;
  const needsGroundwork = hasFewTranscripts || fromTranscripts === 0;
  const audit = needsGroundwork ? await auditGuidance({ project }) : undefined;
  const lessonIds = lessons.filter(isSure).map(({ id }) => id);
  const visits = visitsWith(keptVisits, state.firstScannedAt, { at: now.toISOString(), conversations, lessonIds });
  const news = newsOf(project, lessons, visits);
  const others = told.filter(({ id }) => !news?.fresh.some((lesson) => lesson.id === id));
  const isDeepened = readAnswers(project.store).some(({ kind }) => kind === 'lessons');

  return {
    sources: describeScanned(state),
    scan: { scannedAt, conversations, gitFailed, notes, skipped, unreadCheckpoints },
    hasFewTranscripts,
    toll: tollOf(lessons),
    findings: shown(
      [...others, ...(fromTranscripts === 0 ? candidates : [])].filter(
        ({ kind, source }) => kind !== 'workflow' && !(audit && source === 'git'),
      ),
    ),
    sure: lessons.filter((lesson) => isOpen(lesson) && isSure(lesson)).length,
    candidates: candidates.length,
    groundwork: audit && {
      // One fault that stands in three files would otherwise fill the list.
      audit: distinct(audit, ({ message }) => message).slice(0, MOST_SHOWN),
      audited: audit.length,
      auditLimit: await auditLimit(project),
      reverts: shown([...others, ...candidates].filter(({ source }) => source === 'git')),
      hotspots: readHotspots(project)
        .slice(0, MOST_SHOWN)
        .map(({ evidence, ...hotspot }) => hotspot),
    },
    returned: lessons.filter(({ awaitsDecision }) => awaitsDecision).map(({ id, title }) => ({ id, title })),
    steps: stepsOf({
      lessons,
      told,
      proposals,
      pending,
      agents,
      isDeepened,
      isRepository: project.repository !== undefined,
    }),
    agents,
    hookError: hookErrors(project).findLast(({ at }) => now.getTime() - Date.parse(at) < WEEK_MS),
    news: news && { ...news, fresh: news.fresh.map((lesson) => findingOf(lesson, proposals)) },
    visits,
  };
}
