// What a small change costs in a large store.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, linkSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from '../setup.mjs';
import { copiesOfInput, transcriptsIn } from './corpus.mjs';

const [SMALL, LARGE] = [300, 3000];
const AT_ONCE = 10;

export function benchChange(bench) {
  const files = conversations(bench, LARGE + 2 * bench.runs);
  const stores = [SMALL, LARGE].map((size) => scanned(bench, files.slice(0, size)));
  const result = bench.medians((_, round) => {
    const lines = readFileSync(files[LARGE + round], 'utf8').split(/(?<=\n)/);
    const [start, rest] = [lines.slice(0, lines.length >> 1), lines.slice(lines.length >> 1)];
    const changes = {
      nothing: () => undefined,
      unasked: ({ folder }) => linkSync(files[LARGE + bench.runs + round], join(folder, `ended-${round}.jsonl`)),
      new: ({ folder }) => writeFileSync(join(folder, `added-${round}.jsonl`), start.join('')),
      grown: ({ folder }) => appendFileSync(join(folder, `added-${round}.jsonl`), rest.join('')),
      commit: ({ repo }) => commit(bench, repo, `note-${round}.txt`),
    };
    return Object.fromEntries(
      Object.entries(changes).flatMap(([name, change]) =>
        stores.flatMap((each, large) => {
          const before = filesIn(each.store);
          change(each);
          const { processor } =
            name === 'unasked'
              ? bench.rescan(each.store, each.repo)
              : bench.scanInto(each.store, each.repo, [each.folder]);
          return [
            [`${name} ${large}`, processor],
            [`${name} ${large} written`, bytesWritten(before, filesIn(each.store))],
          ];
        }),
      ),
    );
  });
  console.log(`\nProcessor time of a scan with ${LARGE} conversations stored`);
  const names = {
    nothing: 'Nothing new',
    new: 'A new one',
    grown: 'A grown one',
    commit: 'A commit',
    unasked: 'New, unasked',
  };
  for (const [name, label] of Object.entries(names)) {
    const [small, large] = [result[`${name} 0`], result[`${name} 1`]];
    console.log(
      `  ${label.padEnd(12)} ${large.toFixed(2).padStart(6)} s = ${(large / small).toFixed(2)} × with ${SMALL} (${small.toFixed(2)} s)` +
        ` = ${(large / result['nothing 1']).toFixed(2)} × nothing new; ${(result[`${name} 1 written`] / 1e6).toFixed(1)} MB written`,
    );
  }
}

export async function benchEndings(bench) {
  const files = conversations(bench, SMALL + AT_ONCE);
  const { store, repo, folder } = scanned(bench, files.slice(0, SMALL));
  const hooks = files.slice(SMALL).map((file, index) => {
    linkSync(file, join(folder, `added-${index}.jsonl`));
    const hook = spawn(process.execPath, [join(dirname(CLI), 'hook.js'), '--repo', repo, '--store', store], {
      env: { ...bench.env, NODE_OPTIONS: `--require ${JSON.stringify(bench.probe)}` },
    });
    hook.stdin.end(JSON.stringify({ hook_event_name: 'SessionEnd', session_id: `s${index}`, cwd: repo }));
    return once(hook, 'exit');
  });
  await Promise.all(hooks);
  // The scans outlive the hooks, and are counted as they end.
  const scans = [];
  for (let quiet = 0; quiet < 15; quiet += 1) {
    await sleep(1000);
    const ended = bench.takeUsage().filter(({ command }) => command === 'after-conversation');
    if (ended.length > 0) quiet = 0;
    scans.push(...ended);
  }
  const megabytes = Math.round(scans.reduce((total, { peakMegabytes }) => total + peakMegabytes, 0));
  const known = JSON.parse(readFileSync(join(store, 'scan.json'), 'utf8')).conversations;
  console.log(
    `\n${AT_ONCE} conversations end at once. Scans: ${scans.length}, with ${megabytes} MB; ${known} conversations known`,
  );
}

function conversations(bench, wanted) {
  const each = transcriptsIn(copiesOfInput(bench, { copies: 1 })[0]).length;
  return copiesOfInput(bench, { copies: Math.ceil(wanted / each) })
    .flatMap(transcriptsIn)
    .slice(0, wanted);
}

function scanned(bench, files) {
  const [store, repo, folder] = [bench.newFolder(), bench.newFolder(), bench.newFolder()];
  files.forEach((file, index) => linkSync(file, join(folder, `${index}-${basename(file)}`)));
  bench.time('git', bench.repo ? ['clone', '--quiet', '--shared', bench.repo, repo] : ['init', '--quiet', repo]);
  commit(bench, repo, 'note.txt');
  bench.scanInto(store, repo, [folder]);
  return { store, repo, folder };
}

function commit(bench, repo, name) {
  writeFileSync(join(repo, name), `${name}\n`);
  bench.time('git', ['-C', repo, 'add', name]);
  bench.time('git', ['-C', repo, '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', name]);
}

function filesIn(store) {
  const entries = readdirSync(store, { recursive: true }).map((name) => [name, statSync(join(store, name))]);
  return new Map(entries.filter(([, stats]) => stats.isFile()));
}

/** A file that was replaced counts whole, and one that was appended to by its growth. */
function bytesWritten(before, after) {
  return [...after].reduce((total, [name, { ino, birthtimeMs, size }]) => {
    const earlier = before.get(name);
    return total + size - (earlier?.ino === ino && earlier.birthtimeMs === birthtimeMs ? earlier.size : 0);
  }, 0);
}
