import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Transcript, claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { previewFindings, shareFindings } from '../../../src/core/app';
import { contextOf } from '../../support/context';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { hook } from '../delivery/support';

export const NO_MODULE = "E   ModuleNotFoundError: No module named 'sqlalchemy'";
const DAY = 86_400_000;

/** A bare remote, and for each name a clone with a home and an address of its own. */
export function team(...names) {
  const remote = join(scratchFolder(), 'bakery.git');
  const founder = scratchProject({ name: 'bakery' });
  founder.commit('Start', {
    'AGENTS.md': '# Bakery\n',
    'package.json': '{ "devDependencies": { "lpr-label": "1" } }\n',
    'pyproject.toml': '[project]\nname = "bakery"\n',
  });
  founder.git(['clone', '--quiet', '--bare', '.', remote]);
  const atRemote = (args, input = undefined) =>
    execFileSync('git', ['--git-dir', remote, ...args], { env: founder.env, input, encoding: 'utf8' }).trim();
  return { remote, atRemote, people: names.map((name) => colleague(remote, name)) };
}

export function colleague(remote, name, email = `${name}@example.com`) {
  const person = scratchProject({ name: 'bakery', git: false, home: join(scratchFolder(), name) });
  person.git(['clone', '--quiet', `file://${remote.replaceAll('\\', '/')}`, '.']);
  person.git(['config', 'user.email', email]);
  let conversations = 0;
  return {
    ...person,
    /** Saves a conversation, each a day after the last, and gives its id. */
    converse(prompt, steps) {
      conversations += 1;
      const startedAt = Date.now() - (30 - conversations) * DAY;
      const transcript = new Transcript({ name: `${name} ${conversations}`, cwd: person.root, startedAt });
      steps(transcript.prompt(prompt));
      transcript.save(claudeFolder(person.home, person.root));
      return transcript.id;
    },
  };
}

export function forgetsUv(transcript) {
  transcript.shell('pytest tests/orders -q', NO_MODULE, 4).shell('uv run pytest tests/orders -q', '2 passed');
}

/** Pushes a person's findings as if they had read and approved them. */
export async function share(person) {
  const { hash } = await previewFindings(contextOf(person.open()));
  return shareFindings(contextOf(person.open()), { shownHash: hash });
}

/** Every object that the remote's findings lead to, history included, as text. */
export function pushedText(atRemote) {
  const ids = atRemote(['rev-list', '--objects', '--no-object-names', '--glob=refs/forge']);
  return atRemote(['cat-file', '--batch'], `${ids}\n`);
}

let sessions = 0;

/** What an agent in a new conversation is told, or an empty text. */
export function told(person, event, fields = {}, session = `session-${(sessions += 1)}`) {
  return hook(person, session, event, fields)?.additionalContext ?? '';
}

export function beforeCommand(person, command, session = undefined) {
  return told(person, 'PreToolUse', { tool_name: 'Bash', tool_input: { command } }, session);
}

export function afterFailure(person, command, output) {
  return told(person, 'PostToolUseFailure', {
    tool_name: 'Bash',
    tool_input: { command },
    error: `Exit code 1\n${output}`,
  });
}

export function beforeEdit(person, path) {
  const tool_input = { file_path: join(person.root, path), old_string: 'a', new_string: 'b' };
  return told(person, 'PreToolUse', { tool_name: 'Edit', tool_input });
}
