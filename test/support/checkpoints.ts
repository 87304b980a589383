import { execFileSync } from 'node:child_process';
import { claude, jsonl } from '../unit/transcripts/support';

export const V1 = 'refs/remotes/origin/entire/checkpoints/v1';

/** Commits the files on top of a ref, as Entire does: with no checkout and no index. */
export function commitOn(project, ref, files) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const tip = project.git(['for-each-ref', '--format=%(objectname)', ref]);
  const input = [
    `commit ${ref}\ncommitter Ana <ana@example.com> 1772360000 +0000\n${data('Checkpoint')}`,
    tip && `from ${tip}\n`,
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
  ].join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: project.root, env: project.env, input });
}

let made = 0;

/** The files of one session's folder in a checkpoint. Each is made a minute after the last. */
export function sessionFiles(folder, session, records, name = 'full.jsonl') {
  const metadata = { session_id: session, created_at: new Date(Date.UTC(2026, 2, 2, 0, ++made)).toISOString() };
  return {
    [`${folder}/metadata.json`]: JSON.stringify(metadata, null, 2),
    [`${folder}/${name}`]: typeof records === 'string' ? records : jsonl(records.flat()),
  };
}

/** Adds a checkpoint of one session, and gives its transcript's path on the ref. */
export function addCheckpoint(project, session, records, ref = V1) {
  const folder = `c0/${String(made).padStart(10, '0')}/0`;
  commitOn(project, ref, sessionFiles(folder, session, records));
  return `${folder}/full.jsonl`;
}

/** A conversation that makes a mistake of the repository, and finds its cure. */
export function wrongScript(session, cwd, start = 0) {
  const c = claude(session, cwd, { start });
  return [
    c.user('Run the unit tests'),
    c.bash(`${session}-a`, `cd ${cwd} && npm run tests`, 'Exit code 1\nnpm error Missing script: "tests"', {
      error: true,
    }),
    c.bash(`${session}-b`, `cd ${cwd} && npm run test`, '12 passing'),
  ];
}
