import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from '../setup.mjs';
import { bytesOf, copiesOfInput, transcriptsIn } from './corpus.mjs';
import { printRatio } from './measure.mjs';

const PEER = join(ROOT, '.cache', 'ccusage');

export function benchTranscripts(bench) {
  const folders = copiesOfInput(bench, { bytes: 300e6 });
  const [repo, ccusage] = [bench.newFolder(), installCcusage()];
  const env = { ...bench.env, CLAUDE_CONFIG_DIR: folders.map((folder) => dirname(dirname(folder))).join(',') };
  const result = bench.medians(() => ({
    parse: bench.time(process.execPath, [join(ROOT, 'scripts/bench/parse-lines.mjs')], {
      input: folders.flatMap(transcriptsIn).join('\n'),
    }),
    peer: bench.time(process.execPath, [ccusage, 'daily', '--offline', '--json'], { env }),
    ...bench.scan(repo, folders),
  }));
  console.log(`\n${describe(folders, result)}`);
  printRatio('First scan', result.first, 'JSON.parse of every line', result.parse);
  printRatio('ccusage 17', result.peer, 'the first scan', result.first);
  printRatio('Rescan', result.rescan, 'the first scan', result.first);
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
  const program = join(PEER, 'node_modules/ccusage/dist/index.js');
  if (!existsSync(program)) run('npm', ['install', '--prefix', PEER, '--ignore-scripts', '--silent', 'ccusage@17']);
  return program;
}
