import { count, duration, inlineCode, jaccard, oneLine, quotation, terms } from '../base';
import { isObjection, isStuck } from '../learn';
import type { Account, EpisodeFriction } from './account/account';
import { knownMistakeIn } from './account/reading';
import type { Answer, Feedback, Question } from './session';

const LEAVE_AS_IS = 'None, leave as is';
/** With "leave as is" they make four options, the most that any question has. */
const MAX_CANDIDATES = 3;
/** Past this many files, one commit has usually been several pieces of work. */
const LARGE_COMMIT = 25;

/** Words by which a question is known however it was put, here or by another tool. */
const TOPICS: Record<Exclude<Question['id'], 'notes'>, RegExp> = {
  size: /why did it not last|right.?size|decompos|too.(?:few|many)|work.items?/i,
  intent: /what lay behind that|match(?:es)? (?:the |your |what )|design intent|scope drift|minor divergence/i,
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
    ...(delivered ? [lossQuestion(account) ?? sizeQuestion(account)] : []),
    ...[correctionQuestion(account) ?? (delivered ? intentQuestion(account) : [])].flat(),
    ...roadblockQuestion(account, rulings),
    notesQuestion(),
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

export function isAnswered(question: Question, { answers, freeForm }: Feedback): boolean {
  if (question.id === 'notes') return freeForm !== '';
  const asked = terms(question.question);
  return answers.some(
    (each) => (topicOf(each) ?? (jaccard(asked, terms(each.question)) >= 0.6 && question.id)) === question.id,
  );
}

/** Work that was taken back raises a sharper question than its size does. */
function lossQuestion({ roadblocks }: Account): Question | undefined {
  const loss = roadblocks.find(({ kind }) => kind === 'revert');
  return (
    loss && {
      id: 'size',
      header: 'Taken back',
      question: `${loss.text.replace(/\.$/, '')}. Why did it not last?`,
      options: [
        { label: 'wrong approach', description: 'it rested on something false', means: 'wrong-assumption' },
        { label: 'an overlooked case', description: 'it broke something else', means: 'missed-edge-case' },
        { label: 'plans changed', description: 'nothing was wrong with it', means: 'none' },
      ],
    }
  );
}

/** Where a person had to step in, it is known that the result was not what they intended, and not why. */
function correctionQuestion({ roadblocks }: Account): Question | undefined {
  const said = roadblocks.filter(isObjection).flatMap(({ text }) => /: "(.+)"$/s.exec(text)?.[1] ?? [])[0];
  return said === undefined
    ? undefined
    : {
        id: 'intent',
        header: 'Correction',
        question: `You said ${quotation(said, 120)}. What lay behind that?`,
        options: [
          { label: 'it misread me', description: 'the request said so', means: 'misread-intent' },
          { label: 'it could not have known', description: 'no instruction says so', means: 'wrong-assumption' },
          { label: 'its work had a fault', description: 'it overlooked a case', means: 'missed-edge-case' },
          { label: 'I was only steering', description: 'nothing went wrong', means: 'none' },
        ],
      };
}

function sizeQuestion({ files, commits, cost }: Account): Question {
  const facts = [
    `${count(files.length, 'file')} changed`,
    ...(commits > 0 ? [`in ${count(commits, 'commit')}`] : []),
    ...(cost.prompts > 0 ? [`over ${count(cost.prompts, 'prompt')} and ${duration(cost.activeMs)}`] : []),
  ].join(' ');
  const isLump = commits === 1 && files.length > LARGE_COMMIT;
  return {
    id: 'size',
    header: 'Size',
    question: `${facts}. Was the work split into pieces of the right size?`,
    options: [
      { label: 'too-few', description: 'it should have been split further' },
      { label: 'right-sized', description: 'each piece was easy to follow' },
      { label: 'too-many', description: 'it was split too finely' },
    ],
    inferred: isLump ? { answer: 'too-few', citation: facts } : undefined,
  };
}

function intentQuestion({ shipped, files, divergences }: Account): Question {
  const [divergence] = divergences.filter(({ kind }) => kind !== 'status');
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
      { label: 'scope drift', description: 'it went somewhere else', means: 'scope-creep' },
    ],
    inferred: divergence && {
      answer: divergence.kind === 'extra' ? 'scope drift' : 'minor divergence',
      citation: divergence.text,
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
  const recurring = candidates.find((each) => each === knownMistakeIn(account) || isStuck(each));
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
      inferred: recurring && { answer: optionLabel(recurring.label), citation: `It happened ${describe(recurring)}` },
    },
  ];
}

function notesQuestion(): Question {
  return {
    id: 'notes',
    header: 'Notes',
    question: 'Anything else that the next agent should know?',
    options: [],
  };
}

/** In `user-questions.md` a spaced dash ends an option's label. */
export function optionLabel(label: string): string {
  return oneLine(label).replace(/ [—–-](?= )/g, ',');
}
