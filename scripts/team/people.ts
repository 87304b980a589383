// A team on one machine: a bare remote, and for each person a home and a clone.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { previewFindings, shareFindings, type Consent } from '../../src/core/app';
import { openProject, type Project } from '../../src/core/store';

const CLI = join(__dirname, '../../dist/cli.js');

export interface Person {
  root: string;
  /** A folder for their transcripts. */
  transcripts: string;
  open(): Project;
  git(args: string[], input?: string): string;
  cli(...args: string[]): string;
  scan(): string;
  share(): Promise<unknown>;
}

export function makeTeam(repo: string): { remote: string; join(name: string): Person } {
  const scratch = mkdtempSync(join(tmpdir(), 'forge-team-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const remote = join(scratch, 'remote.git');
  const person = (name: string): Person => {
    const [home = '', root = '', transcripts = ''] = ['home', 'project', 'transcripts'].map((part) =>
      join(scratch, name, part),
    );
    for (const folder of [home, root, transcripts]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(home, '.gitconfig'), `[user]\nname = ${name}\nemail = ${name}@example.com\n`);
    const env = { PATH: process.env.PATH, HOME: home };
    const run = (program: string, args: string[], input?: string): string =>
      execFileSync(program, args, { cwd: root, env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
    const git = (args: string[], input?: string): string => run('git', args, input);
    const cli = (...args: string[]): string => run(process.execPath, [CLI, ...args, '--json']);
    const open = (): Project => openProject({ folder: root, env });
    git(['init', '--quiet', '--bare', remote]);
    // A copy also works for a repository that lacks some of its blobs.
    cpSync(repo, root, { recursive: true, verbatimSymlinks: true });
    git(['config', 'remote.origin.url', `file://${remote}`]);
    const share = async (): Promise<unknown> => {
      const { hash } = await previewFindings({ project: open(), work: {} });
      return shareFindings({ project: open(), work: {} }, { shownHash: hash } as Consent);
    };
    return { root, transcripts, open, git, cli, share, scan: () => cli('scan', '--transcripts', transcripts) };
  };
  return { remote, join: person };
}
