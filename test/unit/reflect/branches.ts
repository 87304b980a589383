import { Transcript, claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { listEpisodes } from '../../../src/core/app/reflections/episodes';
import { scan } from '../../../src/core/app/scan/scan';
import { code, repository } from '../history/support';

export const COLLEAGUE = 'Other <other@example.com>';

/** A repository whose first commit is a colleague's, with the means to hold conversations on its branches. */
export function workplace() {
  const repo = repository();
  repo.commit('Start', { 'a.js': code('a') }, COLLEAGUE);
  const episodes = () => listEpisodes({ project: repo.open() });
  return {
    ...repo,
    episodes,
    merged: () => episodes().filter(({ kind }) => kind === 'merged'),
    waiting: () => episodes().flatMap(({ waiting, title }) => (waiting ? title : [])),
    titled: (title) => episodes().find((episode) => episode.title === title),
    titlesOf: ({ parts }) => parts.map((id) => episodes().find((episode) => episode.id === id).title),
    scan: () => scan(repo.open()),
    /** A conversation on the current branch. It edits `files`, does `more`, and commits if given a `subject`. */
    converse(request, { files = {}, subject = undefined, more = (transcript) => transcript, from = undefined } = {}) {
      const branch = repo.git('branch', '--show-current');
      const transcript = from ?? new Transcript({ name: request, cwd: repo.root, startedAt: 0 });
      const earlier = transcript.records.length;
      transcript.time = Date.parse(repo.tick());
      transcript.prompt(request);
      for (const path of Object.keys(files)) transcript.edit(path);
      more(transcript);
      repo.wait((transcript.time - Date.parse(repo.tick())) / 3_600_000);
      if (subject) {
        const hash = repo.commit(subject, files).slice(0, 7);
        transcript.shell(`git commit -am "${subject}"`, `[${branch} ${hash}] ${subject}`);
      } else for (const [path, content] of Object.entries(files)) repo.write(path, content);
      for (const record of transcript.records.slice(earlier)) record.gitBranch = branch;
      transcript.save(claudeFolder(repo.home, repo.root));
      repo.wait(0.1);
      return transcript;
    },
    /** What a forge does to a pull request. The author's address there is not the one configured here. */
    squash(branch, message) {
      repo.git('checkout', 'main');
      repo.git('merge', '--squash', branch);
      const date = repo.tick();
      repo.git(
        '-c',
        'user.email=forge@example.com',
        'commit',
        '-m',
        message,
        '--date',
        date,
        '--author',
        'Dev <1+dev@example.com>',
      );
      repo.git('branch', '-D', branch);
    },
  };
}
