// npm start -- [folder | --sample] builds Forge, scans the folder, prints its lessons and opens it in an editor.
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onPath } from './editors.mjs';
import { writeSample } from './sample/project.mjs';
import { CLI, ROOT, VSIX, installPackages, packageExtension, run } from './setup.mjs';

/** The sample keeps its transcripts and its store beside it, so it leaves the agents' folders alone. */
function makeSample() {
  const base = mkdtempSync(join(tmpdir(), 'forge-sample-'));
  const [root, transcripts, store] = ['made-up-bakery', 'transcripts', 'store'].map((name) => join(base, name));
  mkdirSync(join(root, '.vscode'), { recursive: true });
  const settings = { 'forge.transcriptFolders': ['../transcripts'], 'forge.storePath': '../store' };
  writeFileSync(join(root, '.vscode', 'settings.json'), `${JSON.stringify(settings, null, 2)}\n`);
  writeSample({ root, transcripts, env: process.env });
  console.log(`Generated a made-up sample project at ${root}. Its history and conversations are invented.\n`);
  return { folder: root, place: ['--store', store], source: ['--transcripts', transcripts] };
}

function refuse(message) {
  console.error(`${message}\nUsage: npm start -- [folder | --sample]`);
  process.exit(2);
}

const [target = '.', ...extra] = process.argv.slice(2);
// npm runs scripts in the project's root, and keeps the folder it was called from in INIT_CWD.
const given = resolve(process.env.INIT_CWD ?? '.', target);
if (extra.length > 0) refuse('Give one folder.');
if (target !== '--sample' && !existsSync(given))
  refuse(target.startsWith('-') ? `Unknown option ${target}.` : `${given} does not exist.`);

installPackages();
console.log('Building Forge…');
packageExtension();
const { folder, place, source } = target === '--sample' ? makeSample() : { folder: given, place: [], source: [] };
run(process.execPath, [CLI, 'scan', '--repo', folder, ...place, ...source]);
console.log();
run(process.execPath, [CLI, 'lessons', '--repo', folder, ...place]);

const editor = onPath('code', 'code-insiders', 'codium', 'cursor');
if (editor) {
  console.log(`\nOpening ${folder} with Forge loaded. To keep Forge, install ${VSIX}.`);
  run(editor, ['--new-window', `--extensionDevelopmentPath=${ROOT}`, folder]);
} else {
  console.log(
    `\nNo editor is on the PATH. In VS Code, run "Extensions: Install from VSIX…" on ${VSIX}, then open ${folder}.`,
  );
}
