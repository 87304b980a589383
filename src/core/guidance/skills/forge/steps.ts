import { clip, inlineCode, oneLine, plainText, splitSpans, unique } from '../../../base';
import { isRisky, parseCommand, purposeOf, subjectOf, type Purpose } from '../../../calls';
import { REDACTED } from '../../../store';
import { capitalise, plainVerb } from '../verbs';

/** One step of a procedure: a command to run, or an instruction in words. */
export interface Step {
  text: string;
  isCommand: boolean;
  /** Such as `git commit`, for each command that it runs or quotes. */
  subjects: string[];
  /** The names of its `{parts}` that vary. */
  parameters: string[];
  /** An imperative, such as "Run the tests". */
  title: string;
  /** A `check` passes or fails; `publish` is seen by other people. */
  role: 'check' | 'publish' | 'other';
  /** When an agent should start a procedure that holds this step, without being asked. */
  occasion?: string;
  risky: boolean;
}

/** Shell's `${name}`, git's `@{upstream}` and a template's `{{name}}` are not parameters. */
export const PARAMETER = /(?<![$@^{%])\{([a-z][a-z0-9_-]*)\}(?!\})/g;

const FORMAT = 'Format';
const READY = 'a change is ready to be committed';

type Meaning = Pick<Step, 'title' | 'role' | 'occasion'>;

const MEANINGS: Record<Purpose, Meaning> = {
  commit: { title: 'Commit', role: 'other', occasion: READY },
  push: { title: 'Push', role: 'publish', occasion: 'a branch is about to be pushed' },
  tag: { title: 'Tag the commit', role: 'other' },
  'open a pull request': {
    title: 'Open the pull request',
    role: 'publish',
    occasion: 'a branch is ready for a pull request',
  },
  'create a migration': { title: 'Create the migration', role: 'other', occasion: 'the database schema changes' },
  migrate: { title: 'Migrate', role: 'other' },
  'type-check': { title: 'Check the types', role: 'check' },
  format: { title: FORMAT, role: 'other' },
  lint: { title: 'Lint', role: 'check' },
  vet: { title: 'Vet', role: 'check' },
  test: { title: 'Run the tests', role: 'check' },
  'generate code': { title: 'Generate the code', role: 'other' },
  build: { title: 'Build', role: 'check' },
  'update dependencies': { title: 'Get the new version', role: 'other', occasion: 'a dependency is added or upgraded' },
  'install dependencies': { title: 'Install the dependencies', role: 'other' },
  'start services': { title: 'Start the services', role: 'other' },
  deploy: { title: 'Deploy', role: 'publish' },
  release: { title: 'Publish', role: 'publish' },
};

/** Where a step's heading says more than a workflow's title does, or a step does more than its words suggest. */
const FINER_MEANINGS: [RegExp, Meaning][] = [
  [/\bgit add\b/, { title: 'Stage the changes', role: 'other', occasion: READY }],
  [/\bgit (?:checkout|switch)\b/, { title: 'Switch branch', role: 'other' }],
  [/\bgit (?:diff|status|show)\b/, { title: 'Review the changes', role: 'other' }],
  [/\bgit log\b/, { title: 'Read the history', role: 'other' }],
  [/\bdeploy\b/, MEANINGS.deploy],
  [/\bpublish\b|\brelease create\b|\btwine upload\b/, MEANINGS.release],
  // Their subcommands, such as `kubectl get`, do not mean what a build tool's do.
  [
    /\b(?:git\b(?! (?:commit|push|tag))|(?:gh|glab)\b(?! [pm]r create)|(?:ssh|curl|wget|kubectl|aws|gcloud|az|docker)\b)/,
    { title: '', role: 'other' },
  ],
  [/ (?:tidy|lock)$/, { title: 'Tidy the dependencies', role: 'other' }],
  [/\bfix\b/, { title: 'Apply the automatic fixes', role: 'other' }],
];

/** When an agent should start a procedure by itself. How it starts says more than how it ends. */
export function occasionOf(steps: readonly Step[]): string | undefined {
  const first = steps[0]?.occasion;
  if (first !== undefined && first !== READY) return first;
  const last = steps.findLast((step) => step.occasion)?.occasion;
  return last ?? (onlyChecks(steps) ? 'a change to the code is about to be reported as done' : undefined);
}

export function onlyChecks(steps: readonly Step[]): boolean {
  return steps.length > 0 && steps.every((step) => step.role === 'check' || step.title === FORMAT);
}

export function runs(steps: readonly Step[], subject: string): boolean {
  return steps.some((step) => step.subjects.some((each) => each.endsWith(subject)));
}

export function readStep(raw: string): Step {
  // A masked credential must be supplied by whoever follows the skill.
  const given = raw.replaceAll(REDACTED, '${CREDENTIAL}').trim();
  const spans = splitSpans(oneLine(given));
  const quoted = spans.length === 1 && spans[0]?.code === true;
  const isCommand = quoted || looksLikeCommand(given);
  const text = quoted ? plainText(given) : isCommand ? given : oneLine(given);
  const commands = isCommand
    ? [text]
    : spans.flatMap((span) => (span.code && span.text.includes(' ') ? span.text : []));
  const subjects = commands.flatMap((line) =>
    parseCommand(line).flatMap((each) => (each.incidental ? [] : subjectOf(each))),
  );
  const purpose = meaningOf(subjects.at(-1) ?? '');
  const fallback = isCommand ? `Run ${inlineCode(subjects[0] ?? clip(text, 40))}` : capitalise(text.replace(/\.$/, ''));
  return {
    text,
    isCommand,
    subjects,
    parameters: unique([...text.matchAll(PARAMETER)].map((match) => match[1] ?? '')),
    role: 'other',
    ...purpose,
    title: (isCommand && purpose?.title) || fallback,
    risky: isRisky(text),
  };
}

function meaningOf(subject: string): Meaning | undefined {
  const finer = FINER_MEANINGS.find(([pattern]) => pattern.test(subject))?.[1];
  const purpose = purposeOf(subject);
  const checks = /\bcheck\b/.test(subject) ? ({ title: 'Run the checks', role: 'check' } as const) : undefined;
  return finer ?? (purpose ? MEANINGS[purpose] : checks);
}

function looksLikeCommand(text: string): boolean {
  if (/^[A-Z_][A-Z0-9_]*=/.test(text)) return true;
  const bare = text.replace(/"[^"]*"|'[^']*'/g, '""');
  const [first = ''] = bare.split(/\s/);
  if (!/^[a-z.~/$(][\w./~$(+-]*$/.test(first) || bare.includes('`')) return false;
  if (/\s(?:the|an?|that|its|with|and|of|to)\s/.test(bare)) return false;
  // `make test` and `find . -name x` are commands, while "edit CHANGELOG.md" is not.
  return first === 'make' || plainVerb(first) === undefined || /\s-{1,2}\w/.test(bare);
}
