// How guidance calls the tasks of each runner.
import { PACKAGE_MANAGERS, TOOL_RUNNERS } from '../../base';
import type { RunnerName } from '../../observe';

interface Way {
  kind: RunnerName;
  /** What comes before the name. */
  lead: string;
  /** The names that the runner has of its own, or that are commonly installed beside it. */
  own?: RegExp;
}

export const NOUNS: Record<RunnerName, string> = {
  script: 'script',
  tool: 'dependency',
  composer: 'Composer script',
  make: 'make target',
  just: 'recipe',
  mise: 'mise task',
  cargo: 'cargo alias',
  rake: 'rake task',
  poe: 'poe task',
  python: 'script',
};

const among = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

/** `make` and `just` are everyday words, and count only where a command can begin. */
const STARTS = String.raw`(?:^\s*|[$;&] |=\S* )`;

const WAYS: Way[] = [
  { kind: 'script', lead: `(?:${PACKAGE_MANAGERS}) run(?: -s| --silent)?`, own: /^env$/ },
  // Without `run`, a name may be the manager's own or a dependency's, unless it has a colon or is a usual script's.
  {
    kind: 'script',
    lead: String.raw`(?:pnpm|yarn|bun)(?= (?:\w[\w-]*:\w|(?:lint|dev|format|type-?check|e2e)\b))|(?:pnpm|yarn)(?= (?:build|test)\b)|npm(?= test\b)`,
  },
  { kind: 'tool', lead: `(?:${TOOL_RUNNERS})` },
  { kind: 'composer', lead: 'composer run(?:-script)?' },
  { kind: 'make', lead: String.raw`(?<=${STARTS})make(?: -j ?\d*| -[sB])*` },
  { kind: 'just', lead: `(?<=${STARTS})just` },
  { kind: 'mise', lead: 'mise (?:run|r)' },
  {
    kind: 'cargo',
    lead: String.raw`(?<=${STARTS})cargo(?: \+\S+)?`,
    own: among(`
      [bcdrt] add bench build check clean clippy config doc fetch fix fmt generate-lockfile help info init install
      locate-project login logout metadata miri new owner package pkgid publish remove report rm run rustc rustdoc
      search test tree uninstall update vendor verify-project version yank
      audit binstall bloat chef cov criterion deny dist edit expand flamegraph fuzz geiger generate hack insta leptos
      llvm-\\w+ machete make msrv mutants ndk nextest outdated public-api release semver-checks set-version shear sort
      sqlx tarpaulin tauri udeps upgrade vet watch zigbuild`),
  },
  {
    kind: 'rake',
    lead: 'rake',
    own: among(`
      (?:action_\\w+|active_\\w+|app|assets|cache|db|dev|log|parallel|rails|railties|release|spec|test|time|tmp|zeitwerk)(?::.*)?
      about build clean clobber compile install middleware notes rdoc restart routes rubocop(?::.*)? secret standard stats yard`),
  },
  { kind: 'poe', lead: 'poe' },
  {
    kind: 'python',
    lead: String.raw`(?:uv|poetry|pdm|hatch|rye) run(?: task)?(?: [\w.-]+:(?=\w))?`,
    own: among(`
      (?:ba|z)?sh bandit black coverage flake8 i?python[\\d.]* isort jupyter mkdocs mypy pip[\\w-]* poe pre-commit
      alembic celery django-admin fastapi flask gunicorn nox playwright streamlit tox uvicorn
      pylint pyright pytest ruff sphinx-build twine ty which`),
  },
];

const CALLS = WAYS.map(({ kind, lead, own }) => ({
  kind,
  own,
  pattern: new RegExp(String.raw`(?<![\w-])(?:${lead})(?: |(?<=:))([a-z][\w-]*(?::[\w-]+)*)(?![\w:=@./*<{[$-])`, 'g'),
}));

export const RUNNER = new RegExp(
  `^(?:${PACKAGE_MANAGERS}|${TOOL_RUNNERS}|composer|make|just|mise|cargo|rake|poe|uv|poetry|pdm|hatch|rye)$`,
);

/** The project's own tasks that a line of code would run. */
export function tasksCalledIn(line: string): { kind: RunnerName; name: string }[] {
  const code = line.replace(/(?:^|\s)#.*/, '');
  return CALLS.flatMap(({ kind, own, pattern }) =>
    [...code.matchAll(pattern)].flatMap(([, name = '']) => (own?.test(name) ? [] : { kind, name })),
  );
}

/** A pattern for what stands before a task's name. */
export function leadOf(kind: RunnerName): string {
  const leads = WAYS.flatMap((way) => (way.kind === kind ? way.lead : []));
  return `(?<=(?:${leads.join('|').replaceAll(`(?<=${STARTS})`, String.raw`\b`)}) ?)(?<![\\w-])`;
}
