import { execFileSync } from 'node:child_process';
import { installCodeServer } from '../editors.mjs';
import { copiesOfInput } from './corpus.mjs';

export async function benchHost(bench) {
  installCodeServer();
  const rounds = [];
  for (let round = 0; round < bench.runs; round += 1) rounds.push(await watchHost(bench));
  const spread = (key) => {
    const values = rounds.map((each) => Math.round(each[key])).sort((left, right) => left - right);
    return `${values[values.length >> 1]} (${values[0]} to ${values.at(-1)})`;
  };
  console.log('\nThe extension host, through a first scan and opening a landmine');
  console.log(`  Activation, ms        ${spread('activation')}`);
  console.log(`    on the processor    ${spread('working')}`);
  console.log(`  Longest block, ms     ${spread('blocked')}`);
  console.log(`  Processes when idle   ${spread('processes')}`);
}

/** Scans the usual input in a real editor, while watching how long the extension host's thread is ever blocked. */
async function watchHost(bench) {
  const { require: load } = await import('tsx/cjs/api');
  const { launchEditor } = load('../../test/editor/support/editor.ts', import.meta.url);
  const project = load('../../test/support/sample.ts', import.meta.url).sampleProject();
  const editor = await launchEditor(project, {
    settings: { 'forge.transcriptFolders': copiesOfInput(bench, { copies: 1 }) },
  });
  try {
    await editor.view('Landmines');
    // The editor's own extensions share the thread, and are busy for a while after it starts.
    await editor.page.waitForTimeout(10_000);
    await editor.host(() =>
      (globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 })).enable(),
    );
    await editor.run('Forge: Scan Project');
    await (await editor.row('Landmines', /\d conversations/)).click();
    await editor.webview().getByRole('heading', { name: 'Evidence' }).waitFor();
    const { blocked, pid } = await editor.host(() => ({ blocked: globalThis.delays.max / 1e6, pid: process.pid }));
    await editor.page.waitForTimeout(5000);
    const children = execFileSync('ps', ['-A', '-o', 'ppid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => parseInt(line) === pid && /forge-reflect|\bgit\b/.test(line));
    const [, activation, working] = /Activated in ([\d.]+) ms(?:, of which ([\d.]+))?/.exec(editor.log()).map(Number);
    return { activation, working, blocked, processes: children.length };
  } finally {
    await editor.close();
  }
}
