import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import {
  describeError,
  describeProblem,
  errorCode,
  hasCode,
  openProject,
  upgradeLauncher,
  type Project,
} from '../core/app';
import type { CliCommand, CliResult } from './command';
import { COMMANDS } from './table';

interface SharedOptions {
  repo?: string;
  store?: string;
  json?: boolean;
}

async function main(): Promise<void> {
  const program = new Command('forge-reflect')
    .description('Finds the mistakes that coding agents repeat in a project.')
    .version(version)
    .option('--repo <dir>', 'the project (default: the current folder)')
    .option('--store <dir>', "Forge's store for the project (default: under ~/.forge-reflect)")
    .option('--json', 'print only JSON')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Run forge-reflect --help for the commands.')
    .exitOverride();
  for (const definition of COMMANDS) {
    const command = program
      .command(definition.usage, { hidden: definition.internal })
      .description(definition.description);
    definition.addOptions?.(command);
    command.action(() => execute(definition, command));
  }
  await program.parseAsync();
}

async function execute(definition: CliCommand<never>, command: Command): Promise<void> {
  const options = command.optsWithGlobals<SharedOptions>();
  let project: Project | undefined;
  const result = await definition.run({
    get project() {
      return (project ??= openProject({
        folder: options.repo ?? process.cwd(),
        storePath: options.store,
        env: process.env,
      }));
    },
    args: command.args,
    options: options as never,
    work: { progress: options.json ? undefined : progressPrinter() },
  });
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  if (project) {
    await upgradeLauncher({ project }).catch((error: unknown) =>
      console.error(printable(`The launcher that agents run could not be updated: ${describeError(error)}`)),
    );
  }
  const readOnly = project?.store.readOnlyReason;
  if (readOnly) console.error(readOnly);
  for (const problem of project?.store.problems ?? []) console.error(printable(`Skipped ${describeProblem(problem)}`));
  process.stdout.write(render(result, options.json));
  if (result.failed) process.exitCode = 1;
}

function render({ json, jsonLines, text }: CliResult, asJson: boolean | undefined): string {
  if (!asJson) return text && `${printable(text).trimEnd()}\n`;
  return (jsonLines ?? (json === undefined ? [] : [json])).map((value) => `${JSON.stringify(value)}\n`).join('');
}

/** Mined text must not be able to move the cursor or retitle the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** A terminal gets one line that updates; a log gets one line for each stage. */
function progressPrinter(): (message: string) => void {
  const stages = new Set<string>();
  return (message) => {
    const stage = message.replace(/ \(.*/, '');
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${message}…`);
    else if (!stages.has(stage)) process.stderr.write(`${stage}…\n`);
    stages.add(stage);
  };
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  console.error(printable(`forge-reflect: ${describeError(error)}`));
  if (process.env.FORGE_DEBUG) console.error(error);
  process.exitCode = hasCode(error, 'no_folder', 'wrong_call') ? 2 : 1;
});
