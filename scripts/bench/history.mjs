import { printRatio } from './measure.mjs';

const COMMITS = 39_000;

export function benchHistory(bench) {
  const repo = bench.repo ?? generate(bench);
  const result = bench.medians(() => ({
    log: bench.time('git', ['-C', repo, 'log', '--raw', '--no-renames']),
    ...bench.scan(repo),
  }));
  console.log(`\n${result.commits} commits; peak memory ${Math.round(result.peakMegabytes)} MB`);
  printRatio('First scan', result.first, 'git log --raw --no-renames', result.log);
  printRatio('Rescan', result.rescan, 'the first scan', result.first);
}

/** A linear history over 2,000 files, in which every 200th commit reverts the one before it. */
function generate(bench) {
  const repo = bench.newFolder();
  const data = (text) => `data ${text.length}\n${text}\n`;
  const versions = new Map();
  const commits = Array.from({ length: COMMITS }, (_, index) => {
    const reverts = index % 200 === 199;
    const change = reverts ? index - 1 : index;
    const path = `src/part${change % 40}/file${(change * 7919) % 2000}.c`;
    const subject = `${change % 3 === 0 ? 'Fix' : 'Extend'} step ${change} of ${path}`;
    const known = versions.get(path) ?? [''];
    versions.set(
      path,
      reverts ? known.slice(0, -1) : [...known, `${known.at(-1)}int step_${change}(void) { return ${change}; }\n`],
    );
    const message = reverts ? `Revert "${subject}"\n\nIt broke the build.` : subject;
    return `commit refs/heads/main\ncommitter Dev <dev@example.com> ${1e9 + index * 20_000} +0000\n${data(message)}M 644 inline ${path}\n${data(versions.get(path).at(-1))}`;
  });
  bench.time('git', ['init', '--quiet', '--initial-branch=main', repo]);
  bench.time('git', ['-C', repo, 'fast-import', '--quiet'], { input: commits.join('') });
  bench.time('git', ['-C', repo, 'reset', '--quiet', '--hard']);
  return repo;
}
