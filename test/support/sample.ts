import { writeSample } from '../../scripts/sample/project.mjs';
import { Transcript, claudeFolder } from '../../scripts/sample/transcript.mjs';
import { scratchProject } from './scratch';

export { PRICE_CACHE } from '../../scripts/sample/project.mjs';

/** The made-up bakery project, with its transcripts where Claude Code would keep them. Not yet scanned. */
export function sampleProject({ now = Date.now(), name = 'bakery' } = {}) {
  const project = scratchProject({ name, git: false });
  const transcripts = claudeFolder(project.home, project.root);
  writeSample({ root: project.root, transcripts, env: project.env, now });
  return {
    ...project,
    transcripts,
    /** Starts another conversation in the project. End it with `.save(project.transcripts)`. */
    converse: (title, startedAt = Date.now() - 3_600_000) =>
      new Transcript({ name: title, cwd: project.root, startedAt }),
  };
}

/** Adds a conversation that meets the sample's commonest landmine. It alone has the word "Zanzibar". */
export function addSecretConversation(project) {
  const secret = project
    .converse('secret')
    .prompt('Price the Zanzibar contract')
    .shell('pytest tests/zanzibar -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4)
    .shell('uv run pytest tests/zanzibar -q', '2 passed')
    .edit('bakery/zanzibar.py');
  return { secret, transcript: secret.save(project.transcripts) };
}
