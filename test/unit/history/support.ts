import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { observeHistory } from '../../../src/core/app/scan/history';
import { learn as learnAll } from '../../../src/core/app/scan/learn';
import { readMinedLessons } from '../../../src/core/learn/catalogue';
import { openProject } from '../../../src/core/store/project';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';

/** The history's part of a scan. */
export async function learn(project) {
  const history = await observeHistory(project, {});
  await learnAll(project, { history, isStale: false }, {});
  return { ...history, lessons: readMinedLessons(project) };
}

/** A scratch repository with a clock of its own, which every git call moves on by a minute. */
export function repository(options = {}) {
  const project = scratchProject(options);
  let time = Date.parse('2024-03-04T09:00:00Z');
  const tick = () => new Date((time += 60_000)).toISOString();
  const open = (folder = project.root, more = {}) =>
    openProject({ folder, env: project.env, now: () => new Date(time), ...more });
  return {
    ...project,
    open,
    tick,
    wait: (hours) => (time += hours * 3_600_000),
    commit: (message, files = {}, author = undefined) => project.commit(message, files, { date: tick(), author }),
    git(...args) {
      const date = tick();
      return project.git(args, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, GIT_EDITOR: 'true' });
    },
    revert(hash, reason = '') {
      const subject = this.git('log', '-1', '--format=%s', hash);
      this.git('revert', '--no-commit', hash);
      return this.commit(`Revert "${subject}"\n\nThis reverts commit ${hash}.\n\n${reason}`);
    },
    /** Adds many commits by someone else in one process. */
    receive(amount) {
      const commits = Array.from({ length: amount }, (_, index) => {
        const who = `Other <other${index % 7}@example.com> ${Date.parse(tick()) / 1000} +0000`;
        const from = index === 0 ? 'from refs/heads/main\n' : '';
        return `commit refs/remotes/origin/main\ncommitter ${who}\ndata <<E\nChange ${index}\nE\n${from}M 644 inline other/${index}.txt\ndata <<E\n${index}\nE\n`;
      });
      execFileSync('git', ['fast-import', '--quiet', '--force'], {
        cwd: project.root,
        env: project.env,
        input: commits.join('\n'),
      });
      this.git('merge', '--ff-only', 'origin/main');
    },
    learn: (folder = undefined, more = {}) => learn(open(folder, more)),
  };
}

/** A git that logs each call before it runs the real one. */
export function loggingGit() {
  const folder = scratchFolder();
  const log = join(folder, 'calls');
  const gitPath = writeFile(join(folder, 'git'), `#!/bin/sh\necho "$*" >> '${log}'\nexec git "$@"\n`);
  chmodSync(gitPath, 0o755);
  return {
    gitPath,
    takeCalls() {
      const calls = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
      rmSync(log, { force: true });
      return calls;
    },
  };
}

/** Lines of code that are all different. */
export function code(name, lines = 3) {
  return Array.from({ length: lines }, (_, index) => `const ${name}${index} = compute('${name}', ${index});\n`).join(
    '',
  );
}
