// The files in which a project defines its own commands, for each task runner.
import * as z from 'zod';
import { MalformedFile, isTable, parseJson, parseToml, type Problem, type Table } from '../../base';

const Strings = z.record(z.string(), z.string().catch('')).catch({});
const Manifest = z.object({
  name: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  scripts: Strings,
  dependencies: Strings,
  devDependencies: Strings,
  engines: Strings,
  bin: z.unknown().optional(),
  exports: z.unknown().optional(),
});
type Manifest = z.infer<typeof Manifest>;

/** What one file defines. */
export interface Defined {
  /** Each name with what it runs. A `%` in a name stands for anything. */
  tasks: Record<string, string>;
  /** It brings in or computes further names. */
  isOpen?: boolean;
}

export interface Runner {
  /** Matches the path of a file that defines its tasks. */
  files: RegExp;
  /** Undefined for a file that is broken. `report` is told why. */
  read(text: string, path: string, report?: Report): Defined | undefined;
}

type Report = (problem: Problem) => void;

export type RunnerName =
  'script' | 'tool' | 'composer' | 'make' | 'just' | 'mise' | 'cargo' | 'rake' | 'poe' | 'python';

const MISE_FOLDER = /(?:^|\/)(?:\.?mise-tasks|\.?mise\/tasks)\//;

export const RUNNERS: Record<RunnerName, Runner> = {
  script: { files: /(?:^|\/)package\.json$/, read: fromManifest(({ scripts }) => ({ tasks: scripts })) },
  tool: {
    files: /(?:^|\/)package\.json$/,
    read: fromManifest(({ name = '', dependencies, devDependencies }) => ({
      tasks: { [name]: '', ...dependencies, ...devDependencies },
    })),
  },
  composer: { files: /(?:^|\/)composer\.json$/, read: fromManifest(({ scripts }) => ({ tasks: scripts })) },
  make: { files: /(?:^|\/)(?:GNUm|[Mm])akefile[\w.]*$|\.mk$/, read: readMakefile },
  just: { files: /(?:^|\/)\.?justfile$|\.just$/i, read: readJustfile },
  mise: {
    files: new RegExp(String.raw`(?:^|/)\.?mise(?:\.[\w.]+|/config|/conf\.d/[^/]+)?\.toml$|${MISE_FOLDER.source}`),
    read: readMise,
  },
  cargo: {
    files: /(?:^|\/)\.cargo\/config(?:\.toml)?$/,
    read: fromToml((table) => ({ tasks: tasksIn(table.alias), isOpen: true })),
  },
  rake: { files: /(?:^|\/)[Rr]akefile(?:\.rb)?$|\.rake$/, read: readRakefile },
  poe: {
    files: /(?:^|\/)pyproject\.toml$/,
    read: fromToml((table) => ({
      tasks: tasksIn(at(table, 'tool.poe.tasks')),
      isOpen: Object.keys(tasksIn(at(table, 'tool.poe'))).some((key) => key.startsWith('include')),
    })),
  },
  python: { files: /(?:^|\/)pyproject\.toml$/, read: fromToml(readPyproject) },
};

/** Undefined for a manifest that is missing or broken, which is the package manager's to report. */
export function parseManifest(text: string | undefined): Manifest | undefined {
  return unlessBroken(() => parseJson(text ?? '', Manifest, 'package.json'));
}

function unlessBroken<T>(read: () => T, report?: Report): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof MalformedFile)) throw error;
    return void report?.(error.problem);
  }
}

function fromManifest(read: (manifest: Manifest) => Defined): Runner['read'] {
  return (text, path, report) => unlessBroken(() => read(parseJson(text, Manifest, path)), report);
}

function fromToml(read: (table: Table) => Defined): Runner['read'] {
  return (text, path, report) => unlessBroken(() => read(parseToml(text, path)), report);
}

/** A rule may be indented with spaces, as inside `ifdef`, and any of its lines may go on after a backslash. */
const MAKE_RULE = /^(?<!\\\r?\n) *([\w%](?:\\\r?\n|[^:\n])*):(?!=)(?:\\\r?\n|.)*((?:\r?\n\t(?:\\\r?\n|.)*)*)/gm;
const JUST_RECIPE = /^@?([\w%][^:\n]*):(?!=).*((?:\r?\n[ \t]+.*)*)/gm;

function rulesIn(text: string, rule: RegExp): [head: string, recipe: string][] {
  return [...text.matchAll(rule)].map(([, head = '', recipe = '']) => [head.trim(), recipe.trim()]);
}

function readMakefile(text: string): Defined {
  const named = rulesIn(text, MAKE_RULE)
    .filter(([head]) => !head.includes('='))
    .flatMap(([head, recipe]) => head.split(/[\s\\]+/).map((name) => [name, recipe]));
  return {
    tasks: { ...Object.fromEntries(named), ...(/^\.DEFAULT:/m.test(text) && { '%': '' }) },
    isOpen: /^(?: *[-s]?include\s|[^\s#=:]*\$[({][^=\n]*:(?!=)|\$\((?:eval|foreach) )/m.test(text),
  };
}

function readJustfile(text: string): Defined {
  const recipes = rulesIn(text, JUST_RECIPE).map(([head, recipe]) => [head.replace(/\s.*/, ''), recipe]);
  const others = [...text.matchAll(/^(?:alias|mod\??) +([\w-]+)/gm)].map(([, name]) => [name, '']);
  return { tasks: Object.fromEntries([...others, ...recipes]), isOpen: /^(?:import|set fallback)/m.test(text) };
}

function readMise(text: string, path: string, report?: Report): Defined | undefined {
  const [, inFolder] = path.split(MISE_FOLDER);
  if (inFolder === undefined || path.endsWith('.toml')) {
    return fromToml((table) => {
      const tasks = inFolder === undefined ? table.tasks : table;
      const aliases = Object.values(isTable(tasks) ? tasks : {}).flatMap((task) => at(task, 'alias') ?? []);
      return {
        tasks: { ...Object.fromEntries(aliases.map((alias) => [alias, ''])), ...tasksIn(tasks) },
        isOpen: at(table, 'task_config.includes') !== undefined,
      };
    })(text, path, report);
  }
  const name = inFolder.replace(/\/_default(?:\.\w+)?$/, '').replaceAll('/', ':');
  const aliases = /^(?:#|\/\/) ?\[?mise\]? alias(?:es)? ?=(.*)/im.exec(text)?.[1]?.match(/[\w:-]+/g) ?? [];
  return { tasks: Object.fromEntries([name, name.replace(/\.\w+$/, ''), ...aliases].map((each) => [each, ''])) };
}

/** A Rakefile is a program, so its namespaces are told by their indentation. */
function readRakefile(text: string): Defined {
  const tasks: Defined['tasks'] = {};
  let open: { indent: number; name: string }[] = [];
  const heads = text.matchAll(/^([ \t]*)(namespace|(?:multi)?task|[\w:]+Task\.new)[ (]+[:'"]?(\w+(?:[:-]\w+)*)/gm);
  for (const [, { length: indent } = '', word, name = ''] of heads) {
    open = open.filter((each) => each.indent < indent);
    if (word === 'namespace') open.push({ indent, name });
    else tasks[[...open.map((each) => each.name), name].join(':')] = '';
  }
  return { tasks, isOpen: /^\s*(?:require|load|import)\b|Task\.new|load_tasks|task.*#\{/m.test(text) };
}

/** Python's runners also run any program of the environment. */
function readPyproject(table: Table): Defined {
  const environments = Object.keys(tasksIn(at(table, 'tool.hatch.envs'))).map((name) => `hatch.envs.${name}.scripts`);
  const tools = ['poetry.scripts', 'pdm.scripts', 'rye.scripts', 'taskipy.tasks', ...environments];
  const keys = ['project.scripts', ...tools.map((key) => `tool.${key}`)];
  return { tasks: Object.assign({}, ...keys.map((key) => tasksIn(at(table, key)))), isOpen: true };
}

function at(table: unknown, keys: string): unknown {
  return keys.split('.').reduce((value, key) => (isTable(value) ? value[key] : undefined), table);
}

function tasksIn(table: unknown): Defined['tasks'] {
  return Object.fromEntries(Object.entries(isTable(table) ? table : {}).map(([name, task]) => [name, wordsIn(task)]));
}

/** A task is a command, a list of words or commands, or a table of those. */
function wordsIn(task: unknown): string {
  if (Array.isArray(task)) return task.map(wordsIn).join(' ');
  return isTable(task) ? Object.values(task).map(wordsIn).join('\n') : String(task);
}
