import { clip, day, inlineCode, jaccard, oneLine, plainText, quotation, unique, words } from '../base';
import { isRisky } from '../calls';
import { describeSupport, findLesson, isOpen, isQuotable, isSure, type Lesson } from '../learn';
import type { Account } from './account/account';
import { adviceOf } from './advice';
import { fixCandidates, optionLabel, topicOf } from './questions';
import type { Draft, Feedback, Judgement, Session } from './session';
import { lessonHome, type Brain, type Category } from './vocabulary';

/** One durable finding. The title and description are plain text in which only code spans are markdown. */
export interface Theme {
  /** The file's name without `.md`. */
  slug: string;
  brain: Brain;
  /** Its name in its brain's store. */
  name: string;
  /** The absolute path. */
  file: string;
  title: string;
  description: string;
  category: Category;
  keywords: string[];
  related: string[];
  createdAt: string;
  updatedAt: string;
  /** Names a series of deliberate repeats. */
  recurrence?: string;
  /** The lesson that it was written from. It deserves no advice once that lesson is closed. */
  lessonId?: string;
  /** The episodes whose reflections wrote or extended it. */
  episodeIds: string[];
  /** The fingerprint of the words as Forge wrote them, which tells whether a person has changed it since. */
  written?: string;
  /** The whole page. */
  text: string;
  body: string;
  bodyLine: number;
}

/** A finding that deserves a theme. Text is plain, and only code spans are markdown. */
export interface ThemeDraft {
  brain: Brain;
  category: Category;
  title: string;
  description: string;
  keywords: string[];
  /** Labelled facts, such as what fails and what works. */
  facts: [label: string, text: string][];
  /** What this episode adds to the Sources. */
  note: string;
  /** The id of its lesson, and then the ids that the lesson had before. */
  lessonIds?: string[];
}

export const KEYWORDS = { least: 5, most: 10 };

const LESSON_CATEGORIES: Record<Lesson['kind'], Category> = {
  landmine: 'antipattern',
  correction: 'decision',
  workflow: 'operation',
};
/** Words of Forge's own phrasing, which would tie every theme to every other. */
const FILLER = new Set(['fails', 'failed', 'error', 'run', 'running', 'ran', 'works', 'worked', 'first', 'found']);
const PLENTY_OF_KEYWORDS = 8;

/** A reflection once its answers are in. */
export interface Concluded {
  session: Session;
  draft: Draft;
  judgement: Judgement;
  /** Without what was inferred. */
  spoken: Feedback;
  lessons: readonly Lesson[];
}

/**
 * The durable findings of an episode: each sure lesson that it met, the lesson that a person stated, and the
 * roadblock that they want fixed. An episode with none of these has no theme.
 */
export function themeDrafts({ session, lessons, draft, judgement, spoken }: Concluded): ThemeDraft[] {
  const { account, suggested } = session;
  const met = unique(account.lessonIds.flatMap((id) => findLesson(lessons, id) ?? [])).filter(isOpen);
  const drafts = met.filter(isSure).map((lesson) => lessonTheme(lesson, account));
  const { brain, category } = lessonHome(draft, judgement, suggested.lesson);
  const stated = oneLine(judgement.lesson);
  if (brain !== 'none' && stated) {
    drafts.push({
      brain,
      category,
      title: clip(stated.replace(/\.$/, ''), 100),
      description: stated,
      keywords: keywordsOf([stated, ...account.tags, account.title], category),
      facts:
        brain === 'project' && account.files.length > 0
          ? [['Files', account.files.slice(0, 5).map(inlineCode).join(', ')]]
          : [],
      note: `after ${episodeName(account)}, the user said: ${stated}`,
    });
  }
  // Read from the feedback rather than the form, so that it outlasts a later reflection in which it is not asked again.
  const [choice, ...comment] =
    spoken.answers.findLast((answer) => topicOf(answer) === 'roadblock')?.answer.split('\n') ?? [];
  const chosen = fixCandidates(account).find(({ label }) => optionLabel(label) === choice);
  if (chosen && !chosen.lessonId) {
    const cleared = chosen.resolution && !isRisky(chosen.resolution) ? chosen.resolution : undefined;
    drafts.push({
      brain: 'project',
      category: 'antipattern',
      title: chosen.label,
      description: oneLine(comment.join(' ')) || `${chosen.text.replace(/\.$/, '')}. The user wants this fixed.`,
      keywords: keywordsOf([chosen.label, chosen.text, ...account.tags], 'antipattern'),
      facts: cleared ? [['Cleared by', cleared]] : [],
      note: chosen.text,
    });
  }
  return drafts;
}

/** What belongs to this machine or its sandbox would be true of any project worked on here. */
function lessonTheme(lesson: Lesson, account: Account): ThemeDraft {
  const category = LESSON_CATEGORIES[lesson.kind];
  const working = lesson.riskyFix ? undefined : lesson.working;
  const code = (text: string | null | undefined): string | undefined =>
    text ? inlineCode(clip(text, 240)) : undefined;
  const facts: [string, string | undefined][] = [
    ['Fails', lesson.kind === 'landmine' ? code(lesson.failing) : undefined],
    ['Error', lesson.kind === 'landmine' && isQuotable(lesson.error ?? '') ? code(lesson.error) : undefined],
    ['Works', code(working)],
    ['Steps', lesson.riskyFix ? undefined : lesson.steps?.map(code).join(', then ')],
    ['Seen', `${describeSupport(lesson)}, from ${day(lesson.firstSeen)} to ${day(lesson.lastSeen)}`],
  ];
  return {
    brain: lesson.scope === 'repository' ? 'project' : 'shared',
    category,
    title: lesson.title,
    description: adviceOf(lesson),
    keywords: keywordsOf([lesson.title, lesson.error ?? '', adviceOf(lesson), ...lesson.paths], category),
    facts: facts.flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : [])),
    note: `met in ${episodeName(account)}`,
    lessonIds: [lesson.id, ...lesson.aliases],
  };
}

/** An episode's title is a prompt or a commit's subject. */
function episodeName({ title, episodeId }: Account): string {
  return isQuotable(title) ? quotation(plainText(title), 80) : episodeId;
}

/** The first telling words of the texts. A finding with too few is filled up with words that still describe it. */
function keywordsOf(texts: readonly string[], category: Category): string[] {
  const own = unique(texts.flatMap(words)).filter((word) => word.length <= 24 && !FILLER.has(word));
  const filled = unique([...own, category, 'reflection', 'lesson', 'agent', 'project']);
  return own.length >= KEYWORDS.least ? own.slice(0, PLENTY_OF_KEYWORDS) : filled.slice(0, KEYWORDS.least);
}

/** Whether two themes say the same thing, by their titles or their keywords. */
export function areDuplicates(
  left: Pick<Theme, 'title' | 'keywords'>,
  right: Pick<Theme, 'title' | 'keywords'>,
): boolean {
  const normalised = (title: string): string => (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
  if (normalised(left.title) === normalised(right.title)) return true;
  return (
    Math.min(left.keywords.length, right.keywords.length) >= 3 &&
    jaccard(new Set(left.keywords), new Set(right.keywords)) >= 0.8
  );
}
