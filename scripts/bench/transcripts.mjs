import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from '../setup.mjs';
import { bytesOf, copiesOfInput, transcriptsIn } from './corpus.mjs';
import { printRatio } from './measure.mjs';

const CCUSAGE = 'ccusage@20.0.24';
const PEER = join(ROOT, '.cache', CCUSAGE);

export function benchTranscripts(bench) {
  const folders = copiesOfInput(bench, { bytes: 300e6 });
  const repo = bench.newFolder();
  const result = bench.medians(() => ({
    parse: bench.time(process.execPath, [join(ROOT, 'scripts/bench/parse-lines.mjs')], {
      input: folders.flatMap(transcriptsIn).join('\n'),
    }),
    ...bench.scan(repo, folders),
  }));
  console.log(`\n${describe(folders, result)}`);
  printRatio('First scan', result.first, 'JSON.parse of every line', result.parse);
  printRatio('Rescan', result.rescan, 'the first scan', result.first);
}

export function benchPeer(bench) {
  const folders = copiesOfInput(bench, { copies: 1 });
  const [repo, ccusage] = [bench.repo ?? bench.newFolder(), installCcusage()];
  const env = { ...bench.env, CLAUDE_CONFIG_DIR: dirname(dirname(folders[0])) };
  const result = bench.medians(() => ({
    peer: bench.time(process.execPath, [ccusage, 'daily', '--offline', '--json'], { env }),
    ...bench.scan(repo, folders),
  }));
  console.log(`\n${describe(folders, result)}`);
  printRatio('First scan', result.first, `${CCUSAGE} daily`, result.peer);
}

export function benchScale(bench) {
  const folders = copiesOfInput(bench, { copies: 10 });
  const repo = bench.newFolder();
  const result = bench.medians(() => ({
    usual: bench.scan(repo, folders.slice(0, 1)).first,
    ...bench.scan(repo, folders),
  }));
  console.log(`\n${describe(folders, result)}`);
  printRatio('First scan', result.first, 'a tenth of the input', result.usual);
  printRatio('Rescan', result.rescan, 'the first scan', result.first);
}

function describe(folders, { conversations, peakMegabytes }) {
  return `${Math.round(bytesOf(folders) / 1e6)} MB of transcripts in ${conversations} conversations; peak memory ${Math.round(peakMegabytes)} MB`;
}

function installCcusage() {
  const program = join(PEER, 'node_modules/ccusage/src/cli.js');
  if (!existsSync(program)) run('npm', ['install', '--prefix', PEER, '--ignore-scripts', '--silent', CCUSAGE]);
  return program;
}
