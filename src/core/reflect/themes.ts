import { clip, inlineCode, jaccard, oneLine, plainText, quotation, terms, unique, words } from '../base';
import { isRisky } from '../calls';
import { isAdvisable, isQuotable, type Lesson } from '../learn';
import type { Account } from './account/account';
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
  /** The lesson that it restates, in a theme from an earlier release. It deserves no advice once that lesson is closed. */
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
}

/** Themes are found and linked by their keywords. Fewer miss them, and more link everything. */
export const KEYWORDS = { least: 5, most: 10 };

/** Two lines that share this much of their words say the same. */
const RESTATES = 0.5;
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
 * The durable findings of an episode: its lesson, and the roadblock that a person wants fixed. What only restates a
 * lesson that Forge holds is none, unless the person says where to keep it.
 */
export function themeDrafts({ session, lessons, draft, judgement, spoken }: Concluded): ThemeDraft[] {
  const { account, suggested } = session;
  const drafts: ThemeDraft[] = [];
  const { brain, category } = lessonHome(draft, judgement, session);
  const stated = oneLine(judgement.lesson);
  const isKnown = lessons.some(
    (lesson) => isAdvisable(lesson) && jaccard(terms(lesson.rule), terms(stated)) >= RESTATES,
  );
  if (brain !== 'none' && stated && (draft.brain || !isKnown)) {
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
      note: `after ${episodeName(account)}, ${stated === suggested.lesson ? 'the lesson was' : 'the user said'}: ${stated}`,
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
