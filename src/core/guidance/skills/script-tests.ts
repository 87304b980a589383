import { mkdirSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, extname, join, resolve } from 'node:path';
import * as z from 'zod';
import {
  ForgeError,
  clip,
  describeError,
  discardScratch,
  hasCode,
  oneLine,
  parseYaml,
  pathWithin,
  runProgram,
  unique,
  type Environment,
  type Work,
} from '../../base';
import { maskSecrets } from '../../store';
import { fixturesPathOf } from './forge/companions';

/** The text of files, by their paths in the project. */
export type Files = Record<string, string>;

export interface ScriptResult {
  script: string;
  /** Empty when it passed. */
  failures: string[];
}

/** A case runs on a few files and stubs, so one that takes longer hangs. */
const TIMEOUT_SECONDS = 20;

const Word = z.union([z.string(), z.number().transform(String)]);
const Texts = z.record(z.string(), Word);
const Fixture = z.strictObject({
  args: z.array(Word).default([]),
  env: Texts.default({}),
  /** What the working folder holds at the start. */
  files: Texts.default({}),
  /** Stand-ins for programs, found first on the PATH. */
  stubs: z
    .record(
      z.string().regex(/^\w[\w.-]*$/),
      z.strictObject({ exit: z.number().int().min(0).max(255).default(0), output: Word.optional() }),
    )
    .default({}),
  /** `files` are those that the run changes, with null for one that it removes. All others must stay as they were. */
  expect: z
    .strictObject({
      exit: z.number().int().optional(),
      output: Word.optional(),
      files: z.record(z.string(), Word.nullable()).optional(),
    })
    .default({}),
});
type Fixture = z.infer<typeof Fixture>;
const Fixtures = z.strictObject({ pass: Fixture, fail: Fixture, edge: Fixture.optional() });

interface Run {
  exit: number | null;
  output: string;
  errors: string;
  files: Files;
}

/** Runs one script on each of its fixtures, in a scratch copy of `files` with a home folder of its own. */
export async function testScript(
  env: Environment,
  files: Files,
  script: string,
  work: Work = {},
): Promise<ScriptResult> {
  try {
    const path = fixturesPathOf(script);
    const text = files[path];
    if (text === undefined)
      return { script, failures: [`It has no fixtures. Add ${path}, with a pass and a fail case.`] };
    const failures: string[] = [];
    const verdicts = new Map<string, string>();
    for (const [name, fixture] of Object.entries(parseYaml(text, Fixtures, path))) {
      const run = await runFixture(env, files, script, fixture, work);
      verdicts.set(name, JSON.stringify([run.exit, run.output]));
      failures.push(...judge(name, fixture, run).map((failure) => `On the ${name} fixture ${failure}.`));
    }
    if (verdicts.get('pass') === verdicts.get('fail')) {
      failures.unshift('It gives the same verdict on its pass and fail fixtures, so it proves nothing.');
    }
    return { script, failures };
  } catch (error) {
    work.signal?.throwIfAborted();
    return { script, failures: [describeError(error)] };
  }
}

function judge(name: string, { expect, files }: Fixture, run: Run): string[] {
  // A computation may answer its fail fixture with another value rather than with an error.
  const mustFail = name === 'fail' && expect.exit === undefined && expect.output === undefined;
  const exit = expect.exit ?? (name === 'pass' ? 0 : run.exit);
  const brief = (text: string): string => JSON.stringify(clip(oneLine(maskSecrets(text)), 120));
  const wanted = { ...files, ...expect.files };
  const wrong = unique([...Object.keys(wanted), ...Object.keys(run.files)]).filter(
    (path) => (wanted[path] ?? undefined) !== run.files[path],
  );
  return [
    mustFail && run.exit === 0 && 'it succeeded',
    run.exit !== exit && `it exited with ${run.exit} instead of ${exit}${run.errors ? `: ${brief(run.errors)}` : ''}`,
    expect.output !== undefined &&
      run.output !== expect.output.trim() &&
      `it printed ${brief(run.output)} instead of ${brief(expect.output)}`,
    wrong.length > 0 && `it left ${wrong.join(', ')} other than expected`,
  ].filter((failure) => failure !== false);
}

async function runFixture(env: Environment, files: Files, script: string, fixture: Fixture, work: Work): Promise<Run> {
  const scratch = mkdtempSync(join(tmpdir(), 'forge-script-'));
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const [program, ...flags] = interpreterOf(script, files[script] ?? '');
  try {
    // A stub is a shell script without an extension. Any other interpreter on Windows would find the real program.
    if (process.platform === 'win32' && Object.keys(fixture.stubs).length > 0 && !/^(?:ba)?sh$/.test(program))
      throw new ForgeError('refused', 'On Windows, only a script for sh or bash can be tested with stubs.');
    const stubs = Object.entries(fixture.stubs).map(([name, { exit, output }]) => {
      const print = output === undefined ? '' : `printf '%s\\n' '${output.replaceAll("'", `'\\''`)}'\n`;
      return [name, `#!/bin/sh\n${print}exit ${exit}\n`] as const;
    });
    const folder = fill(join(scratch, 'work'), fixture.files);
    const home = fill(join(scratch, 'home'), {});
    const { exitCode, stdout, stderr } = await runProgram({
      program,
      args: [...flags, join(fill(join(scratch, 'project'), files), script), ...fixture.args],
      input: '',
      folder,
      env: {
        ...fixture.env,
        PATH: [fill(join(scratch, 'bin'), Object.fromEntries(stubs)), env.PATH ?? env.Path].join(delimiter),
        HOME: home,
        USERPROFILE: home,
        TMPDIR: home,
        TEMP: home,
        TMP: home,
        SYSTEMROOT: env.SYSTEMROOT,
        // In the desktop editor, the only Node at hand is the editor itself.
        ELECTRON_RUN_AS_NODE: '1',
      },
      signal: work.signal ? AbortSignal.any([work.signal, timeout]) : timeout,
    });
    return {
      exit: exitCode,
      output: stdout.replaceAll('\r\n', '\n').trim(),
      errors: stderr.trim(),
      files: contentsOf(folder),
    };
  } catch (error) {
    if (timeout.aborted) throw new ForgeError('failed', `It did not finish in ${TIMEOUT_SECONDS} seconds.`);
    if (hasCode(error, 'not_started')) throw new ForgeError('not_found', `${program} could not be started to run it.`);
    throw error;
  } finally {
    discardScratch(scratch, 'full');
  }
}

function interpreterOf(script: string, text: string): [string, ...string[]] {
  const named = /^#!\s*\S*?(?:env\s+(?:-S\s+)?)?([\w.]+)\s*(?:\s-.*)?$/m.exec(text.split('\n')[0] ?? '')?.[1];
  const extension = extname(script);
  if (named === 'node' || /^\.[cm]?js$/.test(extension)) return [process.execPath];
  if (extension === '.ps1') return ['pwsh', '-NoProfile', '-File'];
  return [named ?? { '.py': 'python3', '.rb': 'ruby', '.pl': 'perl', '.bash': 'bash' }[extension] ?? 'sh'];
}

function fill(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const path = resolve(folder, name);
    if (!pathWithin(folder, path)) throw new ForgeError('refused', `${name} is outside the scratch folder.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
  }
  return folder;
}

function contentsOf(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [pathWithin(folder, path), readFileSync(path, 'utf8')]));
}
