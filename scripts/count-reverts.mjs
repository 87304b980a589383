// node scripts/count-reverts.mjs REPO [--list]
// Counts a repository's explicit reverts with git's own search, and how many of them `lessons --all` cites.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './setup.mjs';

const [repository, flag] = process.argv.slice(2);
if (!repository) {
  console.error('Usage: node scripts/count-reverts.mjs REPO [--list]');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'forge-reverts-'));
const env = { PATH: process.env.PATH, HOME: scratch, USERPROFILE: scratch };
const output = (program, ...args) =>
  execFileSync(program, args, { env, encoding: 'utf8', maxBuffer: 1 << 30, stdio: ['ignore', 'pipe', 'inherit'] });
const forge = (...args) =>
  JSON.parse(output(process.execPath, join(ROOT, 'dist/cli.js'), ...args, '--repo', repository, '--json'));
const log = (...args) =>
  output('git', '-C', repository, 'log', '--format=%H %s', ...args)
    .split('\n')
    .filter(Boolean);

try {
  forge('scan');
  const cited = new Set(forge('lessons', '--all').flatMap(({ evidence }) => evidence.map(({ ref }) => ref)));
  const all = log();
  const opens = all.filter((line) => /^\w+ (\S+: )?revert/i.test(line));
  const counts = {
    'Subject opens with "revert", or body has "This reverts commit"': [
      ...new Set([...opens, ...log('--grep=This reverts commit')]),
    ],
    'Subject holds "revert" anywhere': all.filter((line) => /revert/i.test(line)),
  };
  for (const [name, reverts] of Object.entries(counts)) {
    const missed = reverts.filter((line) => !cited.has(line.split(' ')[0]));
    console.log(`${name}: ${reverts.length - missed.length} of ${reverts.length} cited`);
    if (flag === '--list') missed.forEach((line) => console.log(`  missed ${line.slice(0, 200)}`));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
