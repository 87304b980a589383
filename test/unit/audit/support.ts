import { claudeFolder, Transcript } from '../../../scripts/sample/transcript.mjs';
import { auditGuidance } from '../../../src/core/app/audit/audit';
import { scan } from '../../../src/core/app/scan/scan';
import { readProposals } from '../../../src/core/formats/queue/records';
import { contextOf } from '../../support/context';
import { scratchProject } from '../../support/scratch';

const DAY = 86_400_000;

/** A repository with those files. `talk` plays that many conversations, each on a day of its own, and they end today. */
export function audited(files, options = {}) {
  const scratch = scratchProject(options);
  if (options.git === false) for (const [path, text] of Object.entries(files)) scratch.write(path, text);
  else scratch.commit('Start', files, { date: new Date(Date.now() - 100 * DAY).toISOString() });
  let talks = 0;
  const project = {
    ...scratch,
    context: (more = {}) => contextOf(scratch.open(more)),
    findings: (more = {}) => auditGuidance(project.context(more)),
    /** Each finding as "code file:line". */
    found: async (more = {}) => (await project.findings(more)).map(({ code, file, line }) => `${code} ${file}:${line}`),
    talk(times, play, daysAgo = 60) {
      for (let turn = 0; turn < times; turn += 1) {
        talks += 1;
        const startedAt = Date.now() - (daysAgo - turn) * DAY;
        const transcript = new Transcript({ name: `talk ${talks}`, cwd: scratch.root, startedAt });
        play(transcript.prompt(`Do chore number ${talks}`), talks);
        transcript.save(claudeFolder(scratch.home, scratch.root));
      }
    },
    async scan(more = {}) {
      await scan(scratch.open(more));
      return readProposals(scratch.open());
    },
  };
  return project;
}

export const pending = (proposals) => proposals.filter(({ status }) => status === 'pending');
export const manifest = (scripts) => JSON.stringify({ scripts });

/** The agent looks for the lint configuration under the wrong ending, and then finds it. */
export const guessesEnding = (talk) =>
  talk.shell('cat .lint.yml', 'cat: .lint.yml: No such file or directory', 1).shell('cat .lint.yaml', 'rules: all');

/** The agent runs the tests outside the project's environment, and then inside it. */
export const skipsUv = (talk) =>
  talk
    .shell('pytest -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4)
    .shell('uv run pytest -q', '2 passed');
