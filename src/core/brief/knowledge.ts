import { agentName, count, fromHome, inlineCode, tally, unique } from '../base';
import { holdsRiskyCommand } from '../calls';
import {
  afterTitle,
  describeDoubt,
  describeSupport,
  findLesson,
  holdsSecret,
  isAdvisable,
  isQuotable,
  type Hotspot,
  type Lesson,
  type Module,
} from '../learn';
import type { Note } from '../guidance';
import type { Proposal } from '../proposals';
import type { Patterns, Theme, Trajectory } from '../reflect';
import { topicOf, type Topic } from './relevance';
import { lessonTopics } from './topics';
import { WITHHELD, verdictsOf, wordingOf } from './wording';

/** One thing that Forge knows, whatever its source. Text is plain, and only its code spans are markdown. */
export interface Knowledge extends Topic {
  kind: Lesson['kind'] | 'pattern' | 'skill-pattern' | 'theme' | 'note' | 'hotspot' | 'trajectory' | 'proposal';
  /** A lesson's or proposal's own id. Unique among all kinds. */
  id: string;
  title: string;
  action: string;
  /** What stands behind it, such as "12 conversations". */
  support: string;
  /** Where a person can see more. */
  source: { lessonId: string } | { proposalId: string } | { ref: string } | { file: string };
  /** Whether an agent may be told it unasked. */
  advisable: boolean;
  /** Why it is only a candidate. */
  doubt?: string;
  /** It is a candidate and otherwise fit for an agent, so a search may show it, marked as one. */
  onRequest?: boolean;
  /** The title is Forge's own or the person's, and so needs no quotation. */
  ownTitle?: boolean;
  /** For a lesson that is not active. */
  status?: string;
  /** More text that a search looks through. */
  body?: string;
}

/** What a search looks through. */
export interface Sources {
  lessons: readonly Lesson[];
  proposals: readonly Proposal[];
  patterns: Patterns;
  /** The absolute path of `patterns.md`. */
  patternsFile: string;
  themes: readonly Theme[];
  notes: readonly Note[];
}

/** What a briefing draws on. */
export interface BriefingSources extends Sources {
  hotspots: readonly Hotspot[];
  /** The trajectories of episodes that did not succeed, newest first, and the absolute path of their file. */
  failed: { trajectories: readonly Trajectory[]; file: string };
  modules: readonly Module[];
  conversations: number;
}

export const GENERAL_ACTION = 'Check the plan for it before starting.';

const TRAJECTORIES_READ = 5;
/** A note names the files that it is about first. */
const NOTE_PATHS = 8;

export function searchableKnowledge(sources: Sources): Knowledge[] {
  return [lessonKnowledge, patternKnowledge, themeKnowledge, noteKnowledge].flatMap((knowledgeIn) =>
    knowledgeIn(sources),
  );
}

export function allKnowledge(sources: BriefingSources): Knowledge[] {
  return [searchableKnowledge, hotspotKnowledge, trajectoryKnowledge, proposalKnowledge].flatMap((knowledgeIn) =>
    knowledgeIn(sources),
  );
}

function lessonKnowledge({ lessons, proposals }: Sources): Knowledge[] {
  const verdicts = verdictsOf(proposals);
  const topicFor = lessonTopics(lessons);
  return lessons.map((lesson) => {
    const wording = wordingOf(lesson, verdicts);
    const doubt = describeDoubt(lesson);
    const isFit = isAdvisable({ ...lesson, confidence: 'sure' }) && !wording.untold;
    return {
      ...topicFor(lesson),
      kind: lesson.kind,
      id: lesson.id,
      title: wording.title,
      ownTitle: !wording.foreign.title,
      action: afterTitle(wording),
      support: describeSupport(lesson) + whoseSandbox(lesson),
      source: { lessonId: lesson.id },
      advisable: isFit && doubt === undefined,
      doubt,
      onRequest: isFit && doubt !== undefined,
      status: lesson.status === 'active' ? undefined : lesson.status,
      body: [lesson.failing, lesson.error, lesson.fix, lesson.deadEnds, lesson.phrases, lesson.paths].flat().join(' '),
    };
  });
}

/** A warning that only repeats a lesson is left to the lesson, which knows whether it still holds. */
function patternKnowledge({ patterns, patternsFile, lessons }: Sources): Knowledge[] {
  const shared = (times: number, total = patterns.total): Pick<Knowledge, 'support' | 'source' | 'advisable'> => ({
    support: `${times}/${total} retrospectives`,
    source: { file: patternsFile },
    advisable: true,
  });
  const warnings = patterns.warnings
    .filter((warning) => !repeatsLesson(warning, lessons))
    .map(({ title, action, tags, count: times, total }): Knowledge => {
      const topic = { ...topicOf([title, ...tags], [action]), ...shared(times, total) };
      return { ...topic, kind: 'pattern', id: `pattern:${title}`, title, action: action || GENERAL_ACTION };
    });
  const procedures = patterns.skillWorthy
    .filter((pattern) => pattern.status === 'none' || pattern.status === 'proposed')
    .map(({ name, description, count: times }): Knowledge => {
      const [topic, action] = [topicOf([name], [description]), `Follow what worked before: ${description}`];
      return { ...topic, ...shared(times), kind: 'skill-pattern', id: `skill-pattern:${name}`, title: name, action };
    });
  return [...warnings, ...procedures].map(screened);
}

function themeKnowledge({ themes, lessons }: Sources): Knowledge[] {
  return themes.map((theme) =>
    screened({
      ...topicOf([theme.title, ...theme.keywords], [theme.description]),
      kind: 'theme',
      id: `theme:${theme.brain}:${theme.name}`,
      title: theme.title,
      action: theme.description,
      support: theme.episodeIds.length > 0 ? `theme from ${count(theme.episodeIds.length, 'episode')}` : 'theme',
      source: { file: theme.file },
      advisable: !repeatsLesson(theme, lessons),
      body: [...theme.keywords, theme.body].join(' '),
    }),
  );
}

function noteKnowledge({ notes }: Sources): Knowledge[] {
  return notes.map(({ path, file, line, title, gist, tags, text }) => {
    const paths = unique(text.match(/(?<=`)[\w.-]+(?:\/[\w.@-]+)+\.\w+(?=[`:])/g) ?? []);
    return screened({
      ...topicOf([title, ...tags], [gist], paths.slice(0, NOTE_PATHS)),
      kind: 'note',
      id: `note:${path}:${line}`,
      title,
      action: `Read ${inlineCode(fromHome(path))}: ${gist}`,
      support: path === file ? "an agent's note" : "the team's note",
      source: { file },
      advisable: isQuotable(gist),
      body: text,
    });
  });
}

function hotspotKnowledge({ hotspots }: BriefingSources): Knowledge[] {
  return hotspots.map(({ id, path, summary, evidence }) => ({
    ...topicOf([], [], [path]),
    kind: 'hotspot',
    id: `hotspot:${id}`,
    title: `${inlineCode(path)} is a hotspot`,
    ownTitle: true,
    action: 'Read its recent fixes before changing it, and test the change there.',
    support: summary.replace(/\.$/, ''),
    source: { ref: evidence[0]?.ref ?? 'store:chronicle/summary.md' },
    advisable: true,
  }));
}

function trajectoryKnowledge({ failed }: BriefingSources): Knowledge[] {
  const recent = failed.trajectories.slice(0, TRAJECTORIES_READ);
  return tally(recent.map((each) => each.skill)).map(([skill, times]) => {
    const failures = recent.filter((each) => each.skill === skill);
    const phase = tally(failures.flatMap((each) => each.phases_reached.slice(-1)))[0]?.[0];
    return screened({
      ...topicOf(
        [skill, ...failures.flatMap((each) => each.tags)],
        failures.map((each) => each.prompt_summary),
      ),
      kind: 'trajectory',
      id: `trajectory:${skill}`,
      title: `Similar ${skill} work did not succeed${phase ? `, and stopped at the ${phase} phase` : ''}`,
      action: 'Confirm the cause and the plan before committing to a change.',
      support: `${times} of the last ${count(recent.length, 'failed episode')}`,
      source: { file: failed.file },
      advisable: true,
    });
  });
}

/** Only Forge's own drafts: what an agent proposed waits for a person, and a lesson's rule is told as the lesson. */
function proposalKnowledge({ proposals }: Sources): Knowledge[] {
  return proposals
    .filter(({ status, author, lessonId }) => status === 'pending' && author === 'forge' && lessonId === undefined)
    .filter(({ category, title }) => ['skill-update', 'drift'].includes(category) && isQuotable(title))
    .map(({ id, title, rationale, changes }) => ({
      ...topicOf(
        [title],
        [rationale],
        changes.map((change) => change.path),
      ),
      kind: 'proposal',
      id,
      title,
      action: `A correction to ${inlineCode(changes[0]?.path ?? '')} awaits review, so check what it says before relying on it.`,
      support: 'pending proposal',
      source: { proposalId: id },
      advisable: true,
    }));
}

/** A briefing does not know which agent will read it, so it says whom a sandbox's lesson concerns. */
function whoseSandbox({ scope, agents }: Lesson): string {
  return scope === 'sandbox' && agents.length === 1 ? `, ${agents.map(agentName).join()} only` : '';
}

function repeatsLesson({ lessonId }: { lessonId?: string }, lessons: readonly Lesson[]): boolean {
  return lessonId !== undefined && findLesson(lessons, lessonId) !== undefined;
}

/** What a file of the store says may have been imported, or written by anybody. */
function screened(item: Knowledge): Knowledge {
  const { title, action, advisable } = item;
  return {
    ...item,
    action: holdsRiskyCommand(action) ? WITHHELD : action,
    advisable: advisable && isQuotable(title) && !holdsSecret(action),
  };
}
