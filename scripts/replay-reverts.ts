// node --import tsx scripts/replay-reverts.ts REPO [--list]
// Replays a history in time order, and counts the ordinary commits that would have been warned of for bringing
// reverted code back. Each commit meets only the reverts before it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readLines } from '../src/core/learn/history/lines';
import { studyHistory } from '../src/core/learn/history/mine';
import { findReadded } from '../src/core/learn/history/readded';
import { isWarnable, linesNeeded, readSignatures } from '../src/core/learn/history/signatures';
import { readLayout } from '../src/core/observe/git/layout';
import { readLog } from '../src/core/observe/git/log';
import { readPatches } from '../src/core/observe/git/patches';
import { openProject } from '../src/core/store/project';

const BATCH = 1000;

async function replay(project, list) {
  const layout = await readLayout(project, project.repository, {});
  const { commits } = await readLog(project, layout, {});
  const { history, stories } = await studyHistory(project, layout, commits, {});
  // A scan reads the patches of the newest reverts only, but each revert was the newest once.
  const reverts = stories.flatMap((story) => story.reverts);
  const lines = await readLines(
    project,
    history,
    reverts.flatMap(({ commit, targets }) => [commit, ...targets]),
    {},
  );
  const signatures = await readSignatures(project, { ...history, lines }, reverts, {});
  const revertedBy = new Map(stories.flatMap((story, id) => story.reverts.map(({ commit }) => [commit, String(id)])));
  const relandedBy = new Map(stories.flatMap((story, id) => story.relandings.map((commit) => [commit, String(id)])));

  const index = new Map();
  const resolve = (id) =>
    index.forEach((entries, path) =>
      index.set(
        path,
        entries.filter(({ lessonId }) => lessonId !== id),
      ),
    );
  const totals = { ordinary: 0, alarms: 0, relandings: 0, relandingsWarned: 0 };
  const changes = commits.filter(({ parents }) => parents.length < 2);
  for (let start = 0; start < changes.length; start += BATCH) {
    const batch = changes.slice(start, start + BATCH);
    const patches = await readPatches(project, batch, {});
    for (const commit of batch) {
      const warned = patches
        .get(commit.hash)
        .flatMap(({ path, added }) => findReadded(index, path, added.join('\n')).map((each) => ({ ...each, path })));
      if (relandedBy.has(commit)) {
        totals.relandings += 1;
        totals.relandingsWarned += Math.sign(warned.length);
        resolve(relandedBy.get(commit));
      } else {
        totals.ordinary += 1;
        totals.alarms += Math.sign(warned.length);
        if (list && warned.length > 0) {
          const revert = stories[warned[0].lessonId].reverts[0].commit;
          console.log(
            `${commit.hash.slice(0, 8)} ${commit.subject.slice(0, 70)} | ${warned[0].path} | ${revert.subject.slice(0, 70)}`,
          );
        }
      }
      // Once the lines are committed, a scan stops warning of them in that file.
      for (const { path, lessonId } of warned)
        index.set(
          path,
          index.get(path).filter((entry) => entry.lessonId !== lessonId),
        );
      if (!revertedBy.has(commit)) continue;
      const lessonId = revertedBy.get(commit);
      resolve(lessonId);
      for (const { path, lines } of (signatures.get(commit.hash) ?? []).filter(isWarnable)) {
        index.set(path, [...(index.get(path) ?? []), { lessonId, lines, needed: linesNeeded(lines.length) }]);
      }
    }
  }
  const rate = totals.alarms > 0 ? ` (1 in ${Math.round(totals.ordinary / totals.alarms)})` : '';
  console.log(`Ordinary commits warned of: ${totals.alarms} of ${totals.ordinary}${rate}`);
  console.log(`Deliberate re-landings warned of: ${totals.relandingsWarned} of ${totals.relandings}`);
}

const [folder, flag] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'forge-replay-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const project = folder && openProject({ folder, env: { PATH: process.env.PATH, HOME: scratch, USERPROFILE: scratch } });
if (project?.repository) {
  void replay(project, flag === '--list');
} else {
  console.error('Usage: node --import tsx scripts/replay-reverts.ts REPO [--list]');
  process.exitCode = 2;
}
