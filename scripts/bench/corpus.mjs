import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Transcript } from '../sample/transcript.mjs';

const CONVERSATIONS = 200;
const CALLS = 130;
const WORDS =
  'order price basket branch total customer receipt return if else for self value import class def stock'.split(' ');

/** Each in a folder of its own, about 150 MB in 200 conversations: the user's transcripts, or else made-up ones. */
export function copiesOfInput(bench, wanted) {
  bench.copies ??= [];
  bench.folder ??= generate(bench.newFolder());
  const enough = () => (wanted.copies ? bench.copies.length >= wanted.copies : bytesOf(bench.copies) >= wanted.bytes);
  while (!enough())
    bench.copies.push(copyWithNewIds(bench.folder, bench.newFolder('projects/copy'), bench.copies.length));
  return bench.copies.slice(0, wanted.copies);
}

export function transcriptsIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  if (names.length === 0) throw new Error(`${folder} holds no .jsonl transcripts.`);
  return names.map((name) => join(folder, name));
}

export function bytesOf(folders) {
  return folders.flatMap(transcriptsIn).reduce((total, file) => total + statSync(file).size, 0);
}

/** With the same ids, Forge would know a copy for a resumed conversation and count it once. */
function copyWithNewIds(from, to, copy) {
  const salt = copy.toString(16).padStart(4, '0');
  const renew = (text) =>
    text
      .replace(/\b([0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-)[0-9a-f]{4}/g, `$1${salt}`)
      .replace(/"(toolu|call|msg|req)_(?!id")/g, `"$1_${salt}`);
  for (const file of transcriptsIn(from)) {
    const target = join(to, renew(file.slice(from.length)));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, renew(readFileSync(file, 'utf8')));
  }
  return to;
}

/** Mostly file reads, whose text a transcript holds twice, with edits, test runs and a few recurring failures. */
function generate(folder) {
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const text = (lines) =>
    Array.from({ length: lines }, () => Array.from({ length: 7 }, () => WORDS[random(WORDS.length)]).join(' ')).join(
      '\n',
    );
  for (let index = 0; index < CONVERSATIONS; index += 1) {
    const transcript = new Transcript({
      name: `bench ${index}`,
      cwd: '/work/shop',
      startedAt: Date.UTC(2026, 0, 1, index * 6),
    });
    for (let call = 0; call < CALLS; call += 1) {
      const [path, roll] = [`shop/${WORDS[random(8)]}_${random(20)}.py`, random(100)];
      if (call % 30 === 0) transcript.prompt(text(2));
      if (roll < 45) {
        const content = text(20 + random(160));
        transcript.call('Read', { file_path: `/work/shop/${path}` }, content, false, { file: { content } });
      } else if (roll < 65) transcript.edit(path, text(4), text(6)).reply(text(3));
      else if (roll < 96) {
        const stdout = `${text(random(70))}\n${random(90)} passed`;
        transcript.call('Bash', { command: `uv run pytest ${path} 2>&1 | tail -70` }, stdout, false, { stdout });
      } else {
        const tool = `${WORDS[random(8)]}-check`;
        transcript
          .shell(`${tool} ${path}`, `bash: ${tool}: command not found`, 127)
          .shell(`uv run ${tool} ${path}`, 'ok');
      }
    }
    transcript.save(folder);
  }
  return folder;
}
