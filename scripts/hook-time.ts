// Times hook calls against an empty Node start, with 1,000 lessons: node --import tsx scripts/hook-time.ts [CLI]...
// Each CLI is another build's cli.js. The builds take turns, so that a busy machine slows them all alike.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { readLessons, saveMined } from '../src/core/learn/catalogue';
import { publish } from '../src/core/app/publish';
import { PRICE_CACHE, sampleProject } from '../test/support/sample';
import { CLI, scratchFolder } from '../test/support/scratch';

const ROUNDS = 25;
const project = sampleProject();
const file_path = join(project.root, 'bakery/pricing.py');
const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const CALLS = {
  start: { hook_event_name: 'SessionStart' },
  prompt: { hook_event_name: 'UserPromptSubmit', prompt: 'Migrate the database and get the checkout tests passing' },
  'before a command': { hook_event_name: 'PreToolUse', ...shell('pytest tests -q') },
  'after a command': {
    hook_event_name: 'PostToolUse',
    ...shell('ls -la'),
    tool_response: { stdout: 'a\n'.repeat(50) },
  },
  'after a known failure': {
    hook_event_name: 'PostToolUseFailure',
    ...shell('pytest tests -q'),
    error: "Exit code 4\nE   ModuleNotFoundError: No module named 'sqlalchemy'",
  },
  'after an edit': {
    hook_event_name: 'PostToolUse',
    tool_name: 'Edit',
    tool_input: { file_path, new_string: PRICE_CACHE },
  },
};

/** Wall and CPU time in milliseconds. Node does not tell a child's CPU time, so the shell measures it. */
function time(args, input, home = project.home) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@" >/dev/null';
  const { stderr } = spawnSync('bash', ['-c', script, 'bash', process.execPath, ...args], {
    input,
    env: { ...project.env, FORGE_HOME: home },
  });
  const [wall, user, system] = String(stderr).split(' ').map(Number);
  return { wall: wall * 1000, cpu: (user + system) * 1000 };
}

async function main() {
  project.json('scan');
  const real = readLessons(project.open()).filter((lesson) => lesson.status === 'active');
  const copies = Array.from({ length: 1000 - real.length }, (_, number) => {
    const lesson = real[number % real.length];
    return { ...lesson, id: `${lesson.id}-${number}`, title: `${lesson.title} v${number}`, sightings: [] };
  });
  saveMined(project.open(), [...real, ...copies], []);
  await publish(project.open());

  const programs = [CLI, ...process.argv.slice(2)];
  // In one home, the builds would keep replacing each other's code cache.
  const [homes, store] = [programs.map(() => scratchFolder()), project.open().store.root];
  const emptyFile = project.write('empty.js', '');
  const empty = [];
  const samples = Object.fromEntries(Object.keys(CALLS).map((name) => [name, programs.map(() => [])]));
  for (let round = 0; round < ROUNDS; round += 1) {
    empty.push(time([emptyFile], ''));
    for (const [name, fields] of Object.entries(CALLS)) {
      programs.forEach((program, index) => {
        const input = JSON.stringify({ session_id: `${name} ${round} ${index}`, cwd: project.root, ...fields });
        samples[name][index].push(time([program, 'hook', '--store', store], input, homes[index]));
      });
    }
  }
  const median = (times, clock) => times.map((each) => each[clock]).sort((a, b) => a - b)[ROUNDS >> 1];
  const cell = (times, clock) =>
    `${clock} ${median(times, clock).toFixed(0)} ms (${(median(times, clock) / median(empty, clock)).toFixed(2)}x)`;
  for (const [name, builds] of Object.entries({ empty: [empty], ...samples })) {
    const cells = builds.flatMap((times) => [cell(times, 'cpu'), cell(times, 'wall')]);
    console.log([name, ...cells].map((text) => text.padEnd(22)).join(' '));
  }
}

main();
