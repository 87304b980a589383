import type { CallEvent } from '../../observe/transcripts/conversation';
import { parseCommand, subjectOf, type SimpleCommand } from '../commands/parse';
import { isViewer } from '../commands/programs';

/** Something that a call did which could be part of a procedure. */
export interface Step {
  /** The same for every call that does this, such as `cargo test`, `python manage.py migrate` or `edit CHANGELOG.md`. */
  key: string;
  /** The words that lead up to its own arguments: variables, wrappers, the program and its subcommands. */
  lead: string;
  /** Its other arguments, as typed. */
  args: string[];
  directory?: string;
  worked: boolean;
}

export const EDIT = 'edit';
const MAX_ARGUMENTS = 16;
const LONGEST_ARGUMENT = 120;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
/** Subcommands that only look. */
const LOOKING = words(`status log logs diff show list ls view read get-url describe doc help version info search why
  outdated watch checks api auth config env graph tree ps images tasks`);
/** What a procedure does with git. Its other subcommands look, or repair an accident. */
const GIT_STEPS = words('add commit push tag rebase merge submodule');
/** Moving files about and probing the machine or a server are part of any work. */
const CHORES =
  words(`mkdir mktemp rm rmdir cp mv ln touch chmod kill pkill killall curl wget open xargs perl source . eval
  trap man ssh nc comm dig ping tar unzip id whoami uname seq shift return basename dirname apply_patch`);
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ts-node|ruby|php|bash|sh|zsh|pwsh|powershell)$/;
/** After these, a plain word is a package, a test or a branch, and not a further subcommand. */
const TAKES_OPERANDS = words('test add install i get remove update upgrade build up down restart exec');
/** Files that a procedure keeps up, as opposed to the source that a task is about. */
const UPKEEP_FILE =
  /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes|version|gemfile|requirements[\w-]*|pom|package|cargo|pyproject|schema|openapi)(?:\.(?:md|rst|txt|xml|json|toml|ya?ml|rb|sql))?$|\.(?:proto|prisma|graphql|pot?)$/i;
const OUTSIDE = /^(?:[/~$]|\.\.|[A-Za-z]:)/;
/** When a pipe hides the exit code, only output free of such words shows that a command worked. */
const TROUBLE =
  /(?<![\w-]|\b(?:0|no) )(?:errors?|fail(?:s|ed|ures?)?|fatal|panic|traceback|exception|not found|no such)(?![\w-]|[:=]? 0\b)/i;
/** Passing tests log errors too, so a runner's own count has the last word. */
const NONE_FAILED = /(?<![\d.])0 fail|\bfailures?[:=] ?0\b/i;

/** The steps of a call, without exploration, one-off scripts and work outside the project. */
export function stepsOf(call: CallEvent): Step[] {
  if (call.status !== 'ok' && call.status !== 'failed') return [];
  if (call.action === 'edit' || call.action === 'write') {
    const kept = call.paths.filter((path) => call.status === 'ok' && UPKEEP_FILE.test(path) && !OUTSIDE.test(path));
    return kept.map((path) => ({ key: `${EDIT} ${path}`, lead: `# ${EDIT} ${path}`, args: [], worked: true }));
  }
  if (call.action !== 'shell' || OUTSIDE.test(call.cwd ?? '')) return [];
  const troubled = TROUBLE.test(call.output) && !NONE_FAILED.test(call.output);
  return parseCommand(call.input).flatMap((command) => {
    const name = nameOf(command);
    if (!name) return [];
    const { variables, wrappers } = command;
    const length =
      command.words.findLastIndex((word, index) => index < name.length + 2 && word.endsWith(name.at(-1) ?? '')) + 1 ||
      1;
    // A `cd` to an absolute path is nearly always to the project's root, as that machine spelled it.
    const directory = [call.cwd, OUTSIDE.test(command.directory ?? '') ? '' : command.directory]
      .filter(Boolean)
      .join('/');
    return {
      key: name.join(' '),
      lead: [...variables, ...wrappers, ...command.words.slice(0, length)].join(' '),
      args: command.words
        .slice(length, length + MAX_ARGUMENTS)
        .map((word) => (word.length > LONGEST_ARGUMENT || word.includes('\n') ? '"…"' : word)),
      directory: directory || undefined,
      worked: call.status === 'ok' && !(command.masked && troubled),
    };
  });
}

/** The words of a command's key, or undefined when it is no step. */
function nameOf(command: Pick<SimpleCommand, 'program' | 'args'> & Partial<SimpleCommand>): string[] | undefined {
  const { program, args } = command;
  if (command.incidental || isViewer(program) || CHORES.has(program) || !/^\w[\w.-]*$/.test(program)) return undefined;
  if (
    args.some((word) => /^(?:-h|--help|--version)$/.test(word)) ||
    /^(?:\/tmp|\/private|\$)/.test(command.words?.[0] ?? '')
  )
    return undefined;
  const [first = '', ...rest] = args;
  // A program whose first argument is a well-known program only passes it on.
  if (first === 'git' || first === 'gh' || /^(?:grep|cat|find)$/.test(first))
    return nameOf({ program: first, args: rest });
  if (INTERPRETER.test(program)) {
    if (!/^\w[\w./-]*\.\w+$/.test(first.replace(/^\.\//, ''))) return undefined;
    return [program, first, ...subjectOf({ program: first, args: rest }).split(' ').slice(1, 2)];
  }
  const name = subjectOf(command).split(' ');
  const [, subcommand = ''] = name;
  if (program === 'git')
    return GIT_STEPS.has(subcommand) && (subcommand !== 'tag' || /\d/.test(rest.join())) ? name.slice(0, 2) : undefined;
  // `go run ./cmd/seed` is known by what it runs, and the same with a temporary file is an experiment.
  const target = name.at(-1) === 'run' && !/lint|test/.test(program) ? rest[0] : undefined;
  if (target && /[/.]/.test(target)) return OUTSIDE.test(target) ? undefined : [...name, target];
  if (TAKES_OPERANDS.has(subcommand)) return name.slice(0, 2);
  return name.slice(1).some((word) => LOOKING.has(word)) ? undefined : name;
}

export function commandOf({ lead, args }: Pick<Step, 'lead' | 'args'>): string {
  return [lead, ...args].join(' ');
}

/** Handing work over is the same in every project, so it is never what makes a procedure worth writing down. */
export function isHandover(key: string): boolean {
  return /^(?:git|gh|glab|jj|hg) /.test(key);
}
