import { clip, inlineCode, oneLine, plainText, splitSpans, unique } from '../../../base';
import {
  isGlance,
  isKnownProgram,
  isRisky,
  isRoutineCommand,
  parseCommand,
  purposeOf,
  subjectOf,
  type Purpose,
} from '../../../calls';
import { REDACTED } from '../../../store';
import { capitalise } from '../verbs';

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
  /** What to do with its result, or why it is there. Only a person or a model can say. */
  why?: string;
  risky: boolean;
}

/** A step as somebody worded it. */
export interface WrittenStep {
  title: string;
  commands: string[];
  why: string;
}

/** Shell's `${name}`, git's `@{upstream}` and a template's `{{name}}` are not parameters. */
export const PARAMETER = /(?<![$@^{%])\{([a-z][a-z0-9_-]*)\}(?!\})/g;

/** Words that join a sentence, and that no command has before its options. */
const PROSE =
  /\s(?:the|an?|that|this|its?|with|and|or|of|to|when|if|once|then|after|before|until|sure|is|are|for|from|by|on|in|through|over|ahead)(?:\s|$)/;

type Meaning = Pick<Step, 'title' | 'role'>;

const MEANINGS: Record<Purpose, Meaning> = {
  commit: { title: 'Commit', role: 'other' },
  push: { title: 'Push', role: 'publish' },
  tag: { title: 'Tag the commit', role: 'other' },
  'open a pull request': {
    title: 'Open the pull request',
    role: 'publish',
  },
  'create a migration': { title: 'Create the migration', role: 'other' },
  migrate: { title: 'Migrate', role: 'other' },
  'type-check': { title: 'Check the types', role: 'check' },
  format: { title: 'Format', role: 'other' },
  lint: { title: 'Lint', role: 'check' },
  vet: { title: 'Vet', role: 'check' },
  test: { title: 'Run the tests', role: 'check' },
  'generate code': { title: 'Generate the code', role: 'other' },
  build: { title: 'Build', role: 'check' },
  'update dependencies': { title: 'Get the new version', role: 'other' },
  'install dependencies': { title: 'Install the dependencies', role: 'other' },
  'start services': { title: 'Start the services', role: 'other' },
  deploy: { title: 'Deploy', role: 'publish' },
  release: { title: 'Publish', role: 'publish' },
};

/** Where a step's heading says more than a workflow's title does, or a step does more than its words suggest. */
const FINER_MEANINGS: [RegExp, Meaning][] = [
  [/\bgit add\b/, { title: 'Stage the changes', role: 'other' }],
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

/** Whether its commands only check, commit and push, as those of any work do. */
export function isRoutine(steps: readonly Step[]): boolean {
  const subjects = steps.flatMap((step) => step.subjects);
  return subjects.length > 0 && subjects.every((subject) => isRoutineCommand(subject) || isGlance({ input: subject }));
}

export function readWrittenStep({ title, commands, why }: WrittenStep): Step {
  const parts = commands.map((command) => readStep(inlineCode(command.replaceAll(' ⏎ ', ' '))));
  return {
    text: parts.map(({ text }) => text).join('\n') || title,
    isCommand: parts.length > 0,
    subjects: parts.flatMap(({ subjects }) => subjects),
    parameters: unique(parts.flatMap(({ parameters }) => parameters)),
    role: (parts.find(({ role }) => role !== 'check') ?? parts[0])?.role ?? 'other',
    title: title.replace(/\.$/, ''),
    why,
    risky: parts.some(({ risky }) => risky),
  };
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

/** Running words as a command does harm, and showing a command as words does little. So words are the default. */
function looksLikeCommand(text: string): boolean {
  const bare = text.replace(/"[^"]*"|'[^']*'|\{[\w-]+\}/g, '""');
  const [first = ''] = bare.split(/\s/);
  if (/^(?:[A-Z_][A-Z0-9_]*=|\.{0,2}\/\w|~\/|\(cd )/.test(bare)) return true;
  if (!/^[a-z][\w./+-]*$/.test(first) || bare.includes('`')) return false;
  const hasSyntax = /\s--?[a-zA-Z]|\s(?:&&|\|\|?)\s/.test(bare) || /\/|\.(?:sh|py)$/.test(first);
  if (PROSE.test(bare.replace(/\s--?[a-zA-Z].*/s, ''))) return false;
  return hasSyntax || isKnownProgram(first);
}
