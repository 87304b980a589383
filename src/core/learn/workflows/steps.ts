import { inlineCode } from '../../base';
import {
  annotate,
  commandsOf,
  directoryOf,
  isFileEdit,
  isGlance,
  isInterpreter,
  onlyLooks,
  placeholdersFor,
  relativeTo,
  subjectOf,
  withPlaceholders,
  type SimpleCommand,
} from '../../calls';
import type { CallEvent } from '../../observe';

/** Something that a call did which could be part of a procedure. */
export interface WorkflowCommand {
  /** The same for every call that does this, such as `cargo test`, `python manage.py migrate` or `edit CHANGELOG.md`. */
  key: string;
  /** The words that lead up to its own arguments: variables, wrappers, the program and its subcommands. */
  lead: string;
  /** Its other arguments, as typed. */
  args: string[];
  directory?: string;
  worked: boolean;
}

/** Part of committing, and no step of its own. */
export const STAGING = 'git add';
const EDIT = 'edit ';
const MAX_ARGUMENTS = 16;
const LONGEST_ARGUMENT = 120;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
/** Subcommands that ask about the machine or a service. */
const ASKING = words(`get-url describe doc help version info search why outdated watch checks api auth config env graph
  tree ps images tasks`);
/** What a procedure does with git. Its other subcommands look, or repair an accident. */
const GIT_STEPS = words('add commit push tag rebase merge submodule');
/** Moving files about and probing the machine or a server are part of any work. */
const CHORES =
  words(`mkdir mktemp rm rmdir cp mv ln touch chmod kill pkill killall curl wget open xargs perl source . eval
  trap man ssh nc comm dig ping tar unzip id whoami uname seq shift return basename dirname apply_patch`);
/** After these, a plain word is a package, a test or a branch, and not a further subcommand. */
const TAKES_OPERANDS = words('test add install i get remove update upgrade build up down restart exec');
/** Files that a procedure keeps up, as opposed to the source that a task is about. */
const UPKEEP_FILE =
  /(?:^|\/)(?:change(?:log|s)|history|news|release[-_]?notes|version|gemfile|requirements[\w-]*|pom|package|cargo|pyproject|schema|openapi)(?:\.(?:md|rst|txt|xml|json|toml|ya?ml|rb|sql))?$|\.(?:proto|prisma|graphql|pot?)$/i;
const OUTSIDE = /^(?:[/~$]|\.\.|[A-Za-z]:)/;
const ELSEWHERE = /^(?:\/tmp\/|\/private\/|\/var\/|\$)/;

/** The steps of a call, without one-off scripts and work outside the project. `keyOf` leaves out exploration too. */
export function stepsOf(call: CallEvent, root?: string, keyOf = deedOf): WorkflowCommand[] {
  if (call.status !== 'ok' && call.status !== 'failed') return [];
  if (isFileEdit(call)) {
    const kept = call.paths.filter((path) => call.status === 'ok' && UPKEEP_FILE.test(path) && !OUTSIDE.test(path));
    return kept.map((path) => ({ key: EDIT + path, lead: `Edit ${inlineCode(path)}`, args: [], worked: true }));
  }
  if (call.action !== 'shell' || isGlance(call)) return [];
  let worked: boolean | undefined;
  return commandsOf(call).flatMap((command) => {
    const name = ELSEWHERE.test(relativeTo(root, command.words[0] ?? '')) ? undefined : keyOf(command);
    const directory = name && directoryOf(call, command, root);
    if (!name || !directory || OUTSIDE.test(directory)) return [];
    const typed = command.words.map((word) => relativeTo(root, word));
    const placeholders = placeholdersFor(
      [...command.variables, ...command.wrappers, ...typed.map(shortened)].join(' '),
    );
    const general = (text: string): string => withPlaceholders(text, placeholders, '{}');
    const leadLength = name.slice(1).reduce((index, word) => Math.max(index, typed.indexOf(word, index + 1)), 0) + 1;
    worked ??= call.status === 'ok' && annotate(call, root).outcome === 'passed';
    return {
      key: name.join(' '),
      lead: general([...command.variables, ...command.wrappers, ...typed.slice(0, leadLength)].join(' ')),
      args: typed.slice(leadLength, leadLength + MAX_ARGUMENTS).map((word) => general(shortened(word))),
      directory: directory === '.' ? undefined : directory,
      worked,
    };
  });
}

function shortened(word: string): string {
  return word.length > LONGEST_ARGUMENT || word.includes('\n') ? '"…"' : word;
}

/** The words of a command's key, or undefined when it is no step. */
export function deedOf(command: SimpleCommand): string[] | undefined {
  return onlyLooks(command) ? undefined : nameOf(command);
}

function nameOf({ program, args }: Pick<SimpleCommand, 'program' | 'args'>): string[] | undefined {
  if (CHORES.has(program) || !/^\w[\w.-]*$/.test(program)) return undefined;
  if (args.some((word) => /^(?:-h|--help|--version)$/.test(word))) return undefined;
  const [first = '', ...rest] = args;
  // A program whose first argument is git only passes it on.
  if (first === 'git' || first === 'gh') return nameOf({ program: first, args: rest });
  if (isInterpreter(program)) {
    if (!/^(?:\.\/)?\w[\w./-]*\.\w+$/.test(first)) return undefined;
    return [program, ...subjectOf({ program: first, args: rest }).split(' ').slice(0, 2)];
  }
  const name = subjectOf({ program, args }).split(' ');
  const [, subcommand = ''] = name;
  if (program === 'git') {
    const listsTags = subcommand === 'tag' && !/\d/.test(rest.join());
    return GIT_STEPS.has(subcommand) && !listsTags ? name.slice(0, 2) : undefined;
  }
  // In `pytest tests` and `eslint src` the plain word is a folder.
  if (/test|spec|lint|fmt/.test(program)) return name.slice(0, subcommand === 'run' ? 2 : 1);
  // `go run ./cmd/seed` is known by what it runs, and the same with a temporary file is an experiment.
  const target = name.at(-1) === 'run' ? rest[0] : undefined;
  if (target && /[/.]/.test(target)) return OUTSIDE.test(target) ? undefined : [...name, target];
  if (TAKES_OPERANDS.has(subcommand)) return name.slice(0, 2);
  return name.slice(1).some((word) => ASKING.has(word)) ? undefined : name;
}

/** The file that a step edits, when it is no command. */
export function fileOf(key: string): string | undefined {
  return key.startsWith(EDIT) ? key.slice(EDIT.length) : undefined;
}

export function commandOf({ lead, args }: Pick<WorkflowCommand, 'lead' | 'args'>): string {
  return [lead, ...args].join(' ');
}

/** Handing work over is the same in every project, so it is never what makes a procedure worth writing down. */
export function isHandover(key: string): boolean {
  return /^(?:git|gh|glab|jj|hg) /.test(key);
}

/** A key as it may be shown. Its last word can be an operand that was taken for a subcommand. */
export function showKey(key: string): string {
  return inlineCode(withPlaceholders(key, placeholdersFor(key), '{}'));
}
