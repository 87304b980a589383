import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { annotation } from '../../../src/cli/annotations';
import { ROOT, scratchFolder, scratchProject, writeFile } from '../../support/scratch';

const { steps } = parse(readFileSync(join(ROOT, 'docs/examples/forge.yml'), 'utf8')).jobs.instructions;
const FORGE_STEPS = steps.filter(({ run }) => run?.includes('dist/cli.js'));

const skill = (header) => `---\n${header}\n---\n\n# Release\n\nTag the commit, then push the tag.\n`;
const DESCRIPTION = 'description: Cuts a release. Use when the user asks to publish a new version.';
const SOUND = {
  'package.json': '{"scripts":{"test":"node --test"}}',
  'AGENTS.md': '# Shop\n\nRun `npm run test` before you commit.\n',
  '.claude/skills/release/SKILL.md': skill(`name: release\n${DESCRIPTION}`),
};
const STALE = { 'AGENTS.md': '# Shop\n\nRun `npm run verify` before you commit.\n' };

/** What a job has: one commit, no store, and a home folder with nothing in it. */
function freshClone(files) {
  const origin = scratchProject();
  origin.commit('Start', SOUND);
  origin.commit('Change', files);
  const clone = scratchProject({ git: false });
  clone.git(['clone', '--quiet', '--depth=1', pathToFileURL(origin.root).href, '.']);
  return clone;
}

function runExample(clone, home) {
  const temp = scratchFolder();
  mkdirSync(join(temp, 'forge'));
  symlinkSync(join(ROOT, 'dist'), join(temp, 'forge/dist'), 'junction');
  const env = { ...clone.env, HOME: home, USERPROFILE: home, RUNNER_TEMP: temp };
  return FORGE_STEPS.map(({ run }) => spawnSync('bash', ['-e', '-c', run], { cwd: clone.root, env, encoding: 'utf8' }));
}

const withBash = { skip: process.platform === 'win32' && 'the example runs on Linux' };

test("the example's commands pass on a sound project, and write nothing", withBash, () => {
  const [clone, home] = [freshClone({}), scratchFolder()];
  const [audit, check] = runExample(clone, home);
  assert.deepEqual([audit.status, audit.stdout], [0, 'The audit found nothing.\n']);
  assert.match(audit.stderr, /^This is a shallow clone/);
  assert.deepEqual([check.status, check.stdout], [0, '0 errors, 0 warnings.\n']);
  assert.deepEqual([readdirSync(home), clone.git(['status', '--porcelain', '--ignored'])], [[], '']);
});

test("the example's commands fail on the lines at fault, also where the home cannot be written", withBash, () => {
  const clone = freshClone({ ...STALE, '.claude/skills/release/SKILL.md': skill('name: release') });
  // Permissions do not bind the root user, and nobody can make a folder below a file.
  const [audit, check] = runExample(clone, writeFile(join(scratchFolder(), 'home'), ''));
  assert.deepEqual([audit.status, check.status], [1, 1]);
  assert.match(
    audit.stdout,
    /^::error file=AGENTS\.md,line=3,title=Forge%3A stale::AGENTS\.md:3: .*`verify`.*\n1 finding, of which 1 fails the audit\.\n$/,
  );
  assert.match(
    check.stdout,
    /^::error file=\.claude\/skills\/release\/SKILL\.md,line=\d+,title=.*description.*\n1 error,/,
  );
});

test('only the new options make an exit code stricter, and the JSON stays as it is', () => {
  const clone = freshClone({ ...STALE, 'CLAUDE.md': '@AGENTS.md\n\nThe owner is {{OWNER}}.\n' });
  const exit = (...args) => clone.cli(args).status;
  assert.deepEqual(
    [
      [],
      ['--annotate'],
      ['--fail-on', 'duplicate,ignored'],
      ['--fail-on', 'any'],
      ['--fail-on', 'stale', '--fail-on', 'ignored'],
      ['--fail-on', 'stael'],
    ].map((args) => exit('audit', ...args)),
    [0, 0, 0, 1, 1, 2],
  );
  assert.match(clone.cli(['audit', '--annotate']).stdout, /^::warning file=AGENTS\.md,line=3,/);
  const strict = clone.cli(['audit', '--json', '--annotate', '--fail-on', 'stale']);
  assert.deepEqual([strict.status, JSON.parse(strict.stdout)], [1, clone.json('audit')]);
  assert.deepEqual(
    clone.json('check').map(({ level }) => level),
    ['warning'],
  );
  assert.deepEqual([exit('check'), exit('check', '--strict')], [0, 1]);
});

test('the audit says so when git cannot be asked', () => {
  const clone = freshClone(STALE);
  clone.write('.git/config', '[broken');
  const { status, stderr } = clone.cli(['audit', '--fail-on', 'stale']);
  assert.equal(status, 1);
  assert.match(stderr, /^Git could not be asked.*config/);
});

test('no name or message can end an annotation or start another', () => {
  const root = scratchFolder();
  const problem = { level: 'warning', code: 'stale', line: 2, message: '100%0A\r\n::error::x' } as const;
  assert.equal(
    annotation({ ...problem, file: join(root, 'a,b::c', 'AGENTS.md') }, root),
    '::warning file=a%2Cb%3A%3Ac/AGENTS.md,line=2,title=Forge%3A stale::a,b::c/AGENTS.md:2: 100%250A%0D%0A::error::x',
  );
  const outside = join(scratchFolder(), 'scan.json');
  assert.equal(
    annotation({ ...problem, file: outside, message: 'bad' }, root),
    `::warning title=Forge%3A stale::${outside}:2: bad`,
  );
});
