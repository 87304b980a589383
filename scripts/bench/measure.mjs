import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../setup.mjs';

/** Times whole processes, which inherit nothing but the PATH. */
export class Bench {
  constructor(options) {
    Object.assign(this, options);
    this.env = { PATH: process.env.PATH, HOME: this.newFolder() };
    this.usageFile = join(this.scratch, 'usage');
    this.probe = join(this.scratch, 'probe.cjs');
    const usage = 'JSON.stringify({ ...process.resourceUsage(), command: process.argv[2] }) + "\\n"';
    const report = `require('fs').appendFileSync(${JSON.stringify(this.usageFile)}, ${usage})`;
    writeFileSync(this.probe, `if (require('worker_threads').isMainThread) process.on('exit', () => ${report});`);
  }

  newFolder(name = '') {
    const folder = join(mkdtempSync(join(this.scratch, 'run-')), name);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Gives the seconds that a program took, and throws when it fails. */
  time(program, args, options = {}) {
    const started = performance.now();
    const { status, stderr, error } = spawnSync(program, args, {
      env: this.env,
      stdio: ['pipe', 'ignore', 'pipe'],
      ...options,
    });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
    return (performance.now() - started) / 1000;
  }

  /** What each process that loaded the probe used, since this was last asked. */
  takeUsage() {
    const lines = existsSync(this.usageFile) ? readFileSync(this.usageFile, 'utf8').trim().split('\n') : [];
    rmSync(this.usageFile, { force: true });
    return lines.map(JSON.parse).map(({ command, maxRSS, userCPUTime, systemCPUTime }) => ({
      command,
      peakMegabytes: (maxRSS * 1024) / 1e6,
      processor: (userCPUTime + systemCPUTime) / 1e6,
    }));
  }

  scanInto(store, repo, transcripts) {
    const places = ['--repo', repo, '--store', store, ...transcripts.flatMap((each) => ['--transcripts', each])];
    const seconds = this.time(process.execPath, ['--require', this.probe, CLI, 'scan', '--json', ...places]);
    return { seconds, ...this.takeUsage()[0] };
  }

  /** The scan that Forge starts by itself. */
  rescan(store, repo) {
    this.time(process.execPath, ['--require', this.probe, CLI, 'after-conversation', '--repo', repo, '--store', store]);
    return this.takeUsage()[0];
  }

  /** A first scan into a new store, then a rescan with nothing new. */
  scan(repo, transcripts = []) {
    const store = this.newFolder();
    const { seconds: first, peakMegabytes } = this.scanInto(store, repo, transcripts);
    const rescan = this.scanInto(store, repo, transcripts).seconds;
    const { conversations, commits } = JSON.parse(readFileSync(join(store, 'scan.json'), 'utf8'));
    rmSync(store, { recursive: true });
    return { first, rescan, peakMegabytes, conversations, commits };
  }

  /** Runs a round of measurements several times, so that both sides of a ratio meet the same load. */
  medians(round) {
    const rounds = Array.from({ length: this.runs }, round);
    const median = (key) => rounds.map((each) => each[key]).sort((left, right) => left - right)[rounds.length >> 1];
    return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(key)]));
  }
}

export function printRatio(work, seconds, beside, baseline) {
  console.log(
    `  ${work.padEnd(12)} ${seconds.toFixed(2).padStart(6)} s = ${(seconds / baseline).toFixed(2)} × ${beside} (${baseline.toFixed(2)} s)`,
  );
}
