// What the shell's own vocabulary does. A wrapper or tool that is not here is still learned, from how commands change.

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

const FILTERS =
  names(`head tail grep egrep fgrep rg sed awk cut sort uniq wc tr tee cat less more jq yq column nl od xxd
  hexdump base64 findstr select-string select-object where-object sort-object out-string out-null format-table`);
const INCIDENTAL = names(`cd pushd popd echo printf true false : sleep pwd set unset exit wait clear date read local
  break continue set-location write-host write-output start-sleep`);
const VIEWERS = names(`ls ll dir tree find fd stat file du df which where whereis type command test [ diff cmp ps pgrep
  lsof env printenv bat strings readlink realpath get-content get-childitem get-command test-path gc gci`);
const FILE_TOOLS = names('rm cp mv mkdir touch chmod ln kill pkill source curl wget tar unzip ssh');
const VERBS =
  names(`add i install download remove uninstall test build checkout switch push pull fetch merge rebase reset restore clone
  commit show diff log branch tag get api check format fmt vet`);
const SHELLS = names('sh bash zsh dash ksh powershell pwsh cmd');

/** These run the rest of the line, after their own options and the given number of plain arguments. */
const PREFIXES = new Map(
  Object.entries({ sudo: 0, env: 0, time: 0, nice: 0, nohup: 0, exec: 0, npx: 0, bunx: 0, uvx: 0, timeout: 1 }),
);
/** In these, `run` takes a program. Elsewhere it takes a script's name or an image. */
const ENVIRONMENTS = names('uv poetry pipenv pdm hatch pixi rye conda mamba micromamba pipx');
const CONTAINERS = names('docker podman kubectl docker-compose');
const SERVICES = names('gh glab tea az aws gcloud helm flyctl fly vercel netlify heroku wrangler jira sentry-cli');
const TOOLS = names(`npx bunx uvx deno pip pip3 gem rake rails composer mix mise task tox nox cmake ninja bazel rustup
  terraform pulumi ansible-playbook twine alembic prisma prettier black brew apt-get curl wget ssh scp rsync psql mysql
  cd rm cp mv mkdir chmod tar echo sudo jj hg svn flutter dart pod fastlane`);
const TAKES_VALUE = /^(?:-[unpsk]|--(?:with|python|project|directory|package|extra|group|name|env-file))$/;

const TAKES_NAMES =
  /(?:^|\s)(?:git|gh|jq|yq|sed|awk|e?grep|rg|find|ls|cat|tsc|\S*lint\S*|ruff|mypy|(?:npm|pnpm|yarn|bun|pip\d?|uv|poetry|conda|cargo|go|gem|bundle|brew|apt|apt-get)(?: -\S+)* (?:install|i|add|get|remove|update|upgrade|build|check|clippy|vet))\s/;
const RUNS_TASKS =
  /(?:^|[\s/])(?:make|just|\w+(?:test|spec)|jest|mocha|playwright|mvnw?|gradlew?|xcodebuild|npm|pnpm|yarn|bun|cargo|go|dotnet|swift)\s/;

/**
 * What the arguments are of a command that starts so: only `names` of packages, branches and patterns, or those of
 * `tasks` and tests together with anything that the project's own code takes. Undefined for other programs.
 */
export function argumentsOf(start: string): 'names' | 'tasks' | undefined {
  return TAKES_NAMES.test(start) ? 'names' : RUNS_TASKS.test(start) ? 'tasks' : undefined;
}

export function programName(word: string): string {
  return word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).replace(/\.(?:exe|cmd|bat)$/i, '');
}

/** It runs the script that its first argument names. */
export function isInterpreter(program: string): boolean {
  return /^(?:python[\d.]*|py|node|tsx|ts-node|ruby|php|bash|sh|zsh|pwsh|powershell)$/.test(program);
}

/** Whether a word names a program, and is no verb with which an instruction might start. */
export function isKnownProgram(word: string): boolean {
  const isTool = [TOOLS, SERVICES, CONTAINERS, ENVIRONMENTS].some((each) => each.has(word)) || isInterpreter(word);
  return isTool || (argumentsOf(`${word} `) !== undefined && word !== 'find');
}

/** It talks to a service, so that even what it looks up is no look at the checkout. */
export function isServiceClient(program: string): boolean {
  return SERVICES.has(program) || CONTAINERS.has(program);
}

export function isFilter(program: string): boolean {
  return FILTERS.has(program.toLowerCase());
}

export function isIncidental(program: string): boolean {
  return INCIDENTAL.has(program.toLowerCase());
}

/** It shows files or the machine's state, so what it prints may be anybody's words and its failure may be an answer. */
export function isViewer(program: string): boolean {
  return isFilter(program) || VIEWERS.has(program.toLowerCase());
}

/** Whether what follows a program and its subcommands so far names things, and so is no further subcommand. */
export function takesOperands([program = '', ...subcommands]: readonly string[]): boolean {
  const last = subcommands.at(-1);
  return last ? VERBS.has(last) : isViewer(program) || isIncidental(program) || FILE_TOOLS.has(program);
}

/** How many words from `start` are a wrapper around another program; zero when they are the program. */
export function wrapperLength(words: readonly string[], start: number): number {
  const first = programName(words[start] ?? '');
  // `pnpm --filter web exec` chooses a workspace first.
  const chosen = first === 'pnpm' && /^(?:--filter|-F|-C|--dir)$/.test(words[start + 1] ?? '') ? 2 : 0;
  const second = words[start + chosen + 1] ?? '';
  const runs =
    (/^(?:exec|dlx)$/.test(second) && !CONTAINERS.has(first)) || (second === 'run' && ENVIRONMENTS.has(first));
  let end = start + 2;
  if (runs || PREFIXES.has(first)) {
    end = runs ? start + chosen + 2 : start + 1;
    while (/^-|^[A-Za-z_]\w*=|^\w+@[\d.]+$|^\.$/.test(words[end] ?? '')) {
      end += TAKES_VALUE.test(words[end] ?? '') ? 2 : 1;
    }
    end += PREFIXES.get(first) ?? 0;
  } else if (second !== '-m' || !/^(?:python[\d.]*|py)$/.test(first)) return 0;
  return end < words.length ? end - start : 0;
}

/** The script of `bash -c SCRIPT` and its like. */
export function innerScript(program: string, args: readonly string[]): string | undefined {
  if (!SHELLS.has(program.toLowerCase())) return undefined;
  const flag = args.findIndex((word) => /^(?:-[a-z]{0,3}c|-command|\/c)$/i.test(word));
  if (flag < 0) return undefined;
  return /^(?:powershell|pwsh|cmd)$/i.test(program) ? args.slice(flag + 1).join(' ') : args[flag + 1];
}
