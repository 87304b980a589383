import { clip, count, duration, inlineCode, jaccard, oneLine, plainText, terms } from '../base';
import type { Account, EpisodeFriction } from './account/account';
import { isObjection } from './account/reading';
import type { Answer, Feedback, Question } from './session';

const LEAVE_AS_IS = 'None, leave as is';
const MAX_CANDIDATES = 3;
/** Past this many files, or this many corrections, one piece of work has usually been several. */
const LARGE = { files: 25, corrections: 3 };

/** Words by which a question is known however it was put, here or by another tool. */
const TOPICS: Record<Exclude<Question['id'], 'notes'>, RegExp> = {
  size: /right.?size|decompos|too.(?:few|many)|work.items?/i,
  intent: /match(?:es)? (?:the |your |what )|design intent|scope drift|minor divergence/i,
  roadblock: /roadblock|repeated action|worth (?:a )?(?:\w+ )?fix|new tool/i,
};

/**
 * At most four questions, each citing this episode, with the free-form one last. `feedback` is what people have already
 * said about it, and `elsewhere` what they answered about other episodes.
 */
export function askQuestions(account: Account, feedback: Feedback, elsewhere: readonly Answer[]): Question[] {
  if (account.files.length + account.commits + account.roadblocks.length + account.repeats.length === 0) return [];
  const rulings = elsewhere.filter((answer) => topicOf(answer) === 'roadblock');
  const delivered = account.files.length + account.commits > 0;
  return [
    ...(delivered ? [sizeQuestion(account), intentQuestion(account)] : []),
    ...roadblockQuestion(account, rulings),
    notesQuestion(account),
  ].filter((question) => !isAnswered(question, feedback));
}

export function topicOf({ question, answer }: Answer): Question['id'] | undefined {
  // What is quoted, and an answer under a question of its own, may speak of anything.
  const asked = question ? question.replace(/“[^”]*”|`[^`]*`/g, '').replace(/^.*[.!] (?=[A-Z][^.]*\?$)/, '') : answer;
  return (['roadblock', 'size', 'intent'] as const).find((topic) => TOPICS[topic].test(asked));
}

/** The roadblocks and repeats that the third question offers, worst first. */
export function fixCandidates(account: Account): EpisodeFriction[] {
  const [worst, ...others] = account.roadblocks;
  const [second] = others;
  const all = [worst, second, ...account.repeats.slice(0, 1), ...others.slice(1), ...account.repeats.slice(1)];
  return all
    .flatMap((each) => each ?? [])
    .filter((each, index, list) => list.findIndex(({ label }) => label === each.label) === index);
}

function isAnswered(question: Question, { answers, freeForm }: Feedback): boolean {
  if (question.id === 'notes') return freeForm !== '';
  const asked = terms(question.question);
  return answers.some(
    (each) => (topicOf(each) ?? (jaccard(asked, terms(each.question)) >= 0.6 && question.id)) === question.id,
  );
}

function sizeQuestion({ files, commits, cost, roadblocks }: Account): Question {
  const corrections = roadblocks.filter(({ kind }) => kind === 'correction').length;
  const facts = [
    `${count(files.length, 'file')} changed`,
    ...(commits > 0 ? [`in ${count(commits, 'commit')}`] : []),
    ...(cost.prompts > 0 ? [`over ${count(cost.prompts, 'prompt')} and ${duration(cost.activeMs)}`] : []),
  ].join(' ');
  const tooBig = files.length > LARGE.files || (corrections >= LARGE.corrections && files.length > 5);
  const tooSmall = commits >= 4 && commits > 2 * files.length;
  return {
    id: 'size',
    header: 'Size',
    question: `${facts}. Was the work split into pieces of the right size?`,
    options: [
      { label: 'too-few', description: 'it should have been split further' },
      { label: 'right-sized', description: 'each piece was easy to follow' },
      { label: 'too-many', description: 'it was split too finely' },
    ],
    inferred: {
      answer: tooBig ? 'too-few' : tooSmall ? 'too-many' : 'right-sized',
      citation: corrections > 0 ? `${facts}, with ${count(corrections, 'correction')}` : facts,
    },
  };
}

function intentQuestion({ intent, shipped, files, divergences, roadblocks }: Account): Question {
  const [divergence] = divergences.filter(({ kind }) => kind !== 'status');
  const corrected = roadblocks.find(isObjection);
  const change = files[0]
    ? `It changed ${inlineCode(files[0])}${files.length > 1 ? ` and ${count(files.length - 1, 'other file')}` : ''}.`
    : shipped.text;
  return {
    id: 'intent',
    header: 'Intent',
    question: `${divergence?.text ?? change} Did the result match what was intended?`,
    options: [
      { label: 'exact match', description: 'what was asked for, and no more' },
      { label: 'minor divergence', description: 'close, with small differences' },
      { label: 'scope drift', description: 'it went somewhere else' },
    ],
    inferred: divergence
      ? { answer: divergence.kind === 'extra' ? 'scope drift' : 'minor divergence', citation: divergence.text }
      : corrected
        ? { answer: 'minor divergence', citation: corrected.text }
        : {
            answer: 'exact match',
            citation: `No departure from “${clip(plainText(intent.text), 80)}” was seen. ${shipped.text}`,
          },
  };
}

function roadblockQuestion(account: Account, rulings: readonly Answer[]): Question[] {
  const ruledOn = (label: string): boolean =>
    rulings.some(
      ({ question, answer }) =>
        answer.startsWith(label) || (answer.startsWith(LEAVE_AS_IS) && question.includes(label)),
    );
  const candidates = fixCandidates(account)
    .filter(({ label }) => !ruledOn(optionLabel(label)))
    .slice(0, MAX_CANDIDATES);
  const [first] = candidates;
  if (!first) return [];
  const recurring = candidates.find((each) => each.lessonId !== undefined || each.kind === 'wedge');
  const describe = (each: EpisodeFriction): string =>
    `${each.count === 1 ? 'once' : `${each.count} times`}${each.lessonId ? ', and in other conversations' : ''}`;
  return [
    {
      id: 'roadblock',
      header: 'Roadblocks',
      question: `${optionLabel(first.label)} (${describe(first)}). What here is worth a fix or a new tool?`,
      options: [
        ...candidates.map((each) => ({ label: optionLabel(each.label), description: describe(each) })),
        { label: LEAVE_AS_IS, description: 'ordinary work' },
      ],
      inferred: recurring
        ? { answer: optionLabel(recurring.label), citation: `It happened ${describe(recurring)}` }
        : {
            answer: LEAVE_AS_IS,
            citation: `None is a recurring lesson or a wedge; the worst happened ${describe(first)}`,
          },
    },
  ];
}

function notesQuestion({ title, shipped, verdict }: Account): Question {
  return {
    id: 'notes',
    header: 'Notes',
    question: `Anything else that the next agent should know about “${plainText(title)}”?`,
    options: [],
    inferred: { answer: 'Nothing to add', citation: verdict?.text ?? shipped.text },
  };
}

/** In `user-questions.md` a spaced dash ends an option's label. */
export function optionLabel(label: string): string {
  return oneLine(label).replace(/ [—–-](?= )/g, ',');
}
