import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import test from 'node:test';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { asideName, declared, namesWith } from '../../../src/core/store/manifest';
import { contentsOf, filesHolding } from '../../support/contents';
import { addSecretConversation, sampleProject } from '../../support/sample';
import { ROOT, scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { answer } from '../reflect/support';
import { NEEDS_LINKS } from '../../support/systems';

const LASTING = ['changed', 'conversations/forgotten.jsonl', 'conversations/index.json', 'store.json'];
const namesLeft = ({ left }, store) => left.map(({ file }) => relative(store, file).replaceAll('\\', '/')).sort();
const withoutLasting = (store) =>
  Object.fromEntries(Object.entries(contentsOf(store)).filter(([name]) => !LASTING.includes(name)));
const edit = (file, change) => writeFile(file, change(readFileSync(file, 'utf8')));

function releasedStore() {
  const store = scratchFolder();
  cpSync(join(ROOT, 'test/fixtures/store-1/store'), store, { recursive: true });
  const project = scratchProject({ name: 'bakery' });
  return { project, store, forget: (what = '--project') => project.json('forget', what, '--store', store) };
}

test('a forgotten conversation leaves no word behind, and no scan brings it back', () => {
  const project = sampleProject();
  const { secret, transcript } = addSecretConversation(project);
  project.json('scan');
  project.json('reflect', project.json('episodes')[0].id, '--auto');
  const home = join(project.home, '.forge-reflect');
  assert.notDeepEqual(filesHolding(home, 'zanzibar'), []);
  assert.equal(project.json('lessons')[0].occurrences, 7);

  assert.deepEqual(project.json('forget', secret.id), { conversations: 1, left: [] });
  assert.deepEqual(filesHolding(home, 'zanzibar'), []);
  secret.prompt('More on Zanzibar').save(project.transcripts);
  assert.equal(project.json('scan').conversations, 9);
  assert.equal(project.json('lessons')[0].occurrences, 6);
  assert.ok(existsSync(transcript));
});

test("forgetting the project leaves tombstones, and the memory folder's other files", () => {
  const project = sampleProject();
  const store = scratchFolder();
  writeFile(join(store, 'MEMORY.md'), 'Mine.');
  project.json('scan', '--store', store);
  project.json('reflect', project.json('episodes', '--store', store)[0].id, '--auto', '--store', store);

  assert.deepEqual(project.json('forget', '--project', '--store', store), {
    conversations: 9,
    left: [{ file: join(store, 'MEMORY.md'), reason: 'Forge did not write it, or it was changed since' }],
  });
  assert.deepEqual(Object.keys(contentsOf(store)), [
    'MEMORY.md',
    'changed',
    'conversations/forgotten.jsonl',
    'conversations/index.json',
    'store.json',
  ]);
  assert.equal(project.json('status', '--store', store).scannedAt, null);
  assert.equal(project.json('scan', '--store', store).conversations, 0);
});

test('forget refuses a call that names nothing, both things, or an unknown conversation', () => {
  const project = sampleProject();
  for (const args of [[], ['abc', '--project'], ['abc']]) assert.equal(project.cli(['forget', ...args]).status, 2);
});

test('a store that the first release wrote is emptied whole', () => {
  const { store, forget } = releasedStore();
  assert.deepEqual(forget(), { conversations: 8, left: [] });
  assert.deepEqual(Object.keys(contentsOf(store)), LASTING);
  assert.deepEqual(filesHolding(store, 'pytest'), []);
});

test("hand-written files stay in every folder, however like Forge's their names are, and each is named", () => {
  const { project, store, forget } = releasedStore();
  const folders = `.forge _logs _logs/ep-16ea4403b4f1 advice agents/ada analyst/log archive archive/snap-1 archive/snap-7
    brain/cycles/_raw brain/projects/bakery/themes cache cache/findings cache/told/x cairn cartographer/modules chronicle
    conversations/digests enhancement-proposals/queue/s1 episodes events/enhancement forge/retrospectives
    forge/skill-proposals history imported lessons/recorded meta proposals/records quality-gate trajectories world`;
  const own = {
    ...Object.fromEntries(folders.split(/\s+/).map((folder) => [`${folder}/notes.md`, `Mine, in ${folder}.\n`])),
    '_logs/trip/draft.json': '{"mine":true}',
    'analyst/log/20260101.json': '{"at":"home"}',
    'archive/snap-7/AGENTS.md': 'My own copy.\n',
    'cache/findings/list.json': '["a","b"]',
    'cartographer/decisions.md': '# Decisions\n\n- **Use pence** (2026-01-01, high): Exact. Evidence: the ledger.\n',
    'cartographer/modules/billing.md': '# billing\n\n**Path:** `lib/billing/`\n',
    'conversations/digests/mine.json': '{"title":"A talk with Ada"}',
    'core/config/skill-gaps.yaml': 'config:\n  forge_threshold: 3\n',
    'enhancement-proposals/phase2-20250101T000000Z.md': '# My proposals\n',
    'forge/retrospectives/2026-12-14-143030-my-own.md':
      '---\ntimestamp: 2026-01-01\ntask: Mine\ndeviation_type: none\noutcome: success\n---\n',
    'lessons/empty.jsonl': '',
    'lessons/recorded/note-mine.json': '{}',
    'meta/report.2026-1.partial': 'Half a report.',
    'world/aspirations.jsonl': '{"id":"asp-001","title":"Learn Rust","goals":[]}\n',
    'world/forged-skills.yaml': 'skills: {}\n',
  };
  for (const [name, text] of Object.entries(own)) writeFile(join(store, name), text);
  assert.deepEqual(namesLeft(forget(), store), Object.keys(own).sort());
  assert.deepEqual(withoutLasting(store), own);
  const { stdout } = project.cli(['forget', '--project', '--store', store]);
  assert.ok(stdout.includes(`\nLeft ${join(store, 'agents/ada/notes.md')}: Forge did not write it`));
});

test('files that were there before Forge added to them get their own text back', () => {
  const project = sampleProject();
  const store = scratchFolder();
  const own = {
    'cartographer/landmines.md':
      '# Landmines\n\n## Active Landmines\n- **Ovens run hot** — Turn them down.\n\n## Resolved Landmines\n\n## Last Updated\n2099-01-01\n',
    'chronicle/signals.jsonl': '{"v":1,"ts":"2026-01-01T00:00:00Z","skill":"build","outcome":"success"}\n',
    'chronicle/summary.md': '# Chronicle Summary\n\nA good year.\n',
    'meta/skill-gaps.yaml': '# Ours.\ngaps:\n  - id: gap-001\n    procedure_name: proof-dough\nlast_updated: never\n',
    'trajectories/trajectory_samples.jsonl':
      '{"trajectory_id":"08b634cb-75d7-4b1f-a6be-97e41179a544","timestamp":"2026","skill":"x","outcome":"success"}\n',
    'trajectory-config.json': '{ "enabled": true, "max_entries": 40 }\n',
  };
  for (const [name, text] of Object.entries(own)) writeFile(join(store, name), text);
  project.json('scan', '--store', store);
  project.json('reflect', project.json('episodes', '--store', store)[0].id, '--auto', '--store', store);
  const grown = Object.keys(own).filter((name) => contentsOf(store)[name] !== own[name]);
  assert.deepEqual(grown, Object.keys(own).slice(0, -1));

  assert.deepEqual(namesLeft(project.json('forget', '--project', '--store', store), store), Object.keys(own));
  edit(join(store, 'meta/skill-gaps.yaml'), (text) => text.replace(/(?<=last_updated: ).*/, 'never'));
  assert.deepEqual(withoutLasting(store), own);
});

test("a person's records under the names of Forge's logs and state are neither deleted nor left unlisted", () => {
  const { store, forget } = releasedStore();
  const own = {
    'advice/deliveries.jsonl': '{"lessonId":"piano"}\n',
    'advice/errors.jsonl': '{"at":"home"}\n',
    'analyst/log/00000001.json': '{"at":"home"}',
    'episodes/episodes.jsonl': '{"id":"1","title":"A podcast","startedAt":"2026"}\n',
    'episodes/sprints.jsonl': '{\n  "id": "1"\n}\n',
    'history/activity.json': '["my diary"]',
    'history/discards.jsonl': '{"what":"old socks"}\n',
    'history/mined.json': '{ my notes',
    'history/state.json': '{"commits": 3, // mine\n}',
    'history/uncommitted.json': '{"worktrees": several}',
    'lessons/decisions.jsonl': '{"lessonId":"piano","who":"me"}\n',
    'meta/script-tests.jsonl': '{"results":"mine"}\n',
    'proposals/drained.jsonl': '{"file":"mine"}\n',
  };
  for (const [name, text] of Object.entries(own)) writeFile(join(store, name), text);
  appendFileSync(join(store, 'meta/script-tests.jsonl'), '{"hash":"0a","at":"2026","results":[]}\n{"hash":"0b","a');
  assert.deepEqual(namesLeft(forget(), store), Object.keys(own));
  assert.deepEqual(withoutLasting(store), own);
});

test("Forge's records are known as its own wherever they are cut", () => {
  const { store } = releasedStore();
  const shaped = /^(?:scan|origin|advice|history|lessons|episodes|proposals|chronicle\/hot|forge\/patterns\.gen)/;
  const files = Object.entries(contentsOf(store)).filter(([name]) => shaped.test(name));
  assert.ok(files.length > 20);
  for (const [name, whole] of files) {
    const { own } = declared(name);
    for (let length = 0; length <= whole.length; length += length < 150 ? 1 : 97) {
      for (const text of [whole.slice(0, length), `${whole.slice(0, length)}\0\0`])
        assert.equal(own(text), null, `${name} cut at ${length}`);
    }
  }
});

test("a scan sets aside a person's file that it would replace, and Forget puts it back", () => {
  const project = sampleProject();
  const store = scratchFolder();
  const names = namesWith('replaced').sort();
  const own = Object.fromEntries(names.map((name) => [name, `{"mine":"${name}"}\n`]));
  for (const [name, text] of Object.entries(own)) writeFile(join(store, name), text);
  // The second time, the folder is already a store.
  for (const conversations of [9, 0]) {
    assert.equal(project.json('scan', '--store', store).conversations, conversations);
    project.json('scan', '--store', store);
    const kept = contentsOf(store);
    for (const name of names) assert.equal(kept[asideName(name)] ?? kept[name], own[name], name);
    assert.equal(filesHolding(store, '{"mine"').length, names.length);
    assert.equal(JSON.parse(kept['history/state.json']).commits, 15);

    assert.deepEqual(namesLeft(project.json('forget', '--project', '--store', store), store), names);
    const { 'store.json': format, 'conversations/forgotten.jsonl': tombstones, ...rest } = contentsOf(store);
    assert.deepEqual([rest, Boolean(format && tombstones)], [own, true]);
  }
});

test("only a person's lines of a log are set aside, and never over what was set aside before", () => {
  const project = sampleProject();
  const store = scratchFolder();
  const mined = join(store, 'lessons/mined.jsonl');
  project.json('scan', '--store', store);
  for (const line of ['First.\n', 'Second.\n']) {
    appendFileSync(mined, line);
    project.json('scan', '--store', store);
  }
  const own = { 'lessons/mined.before-forge-2.jsonl': 'Second.\n', 'lessons/mined.jsonl': 'First.\n' };
  assert.deepEqual(namesLeft(project.json('forget', '--project', '--store', store), store), Object.keys(own));
  assert.deepEqual(withoutLasting(store), own);
});

test('a released store that lost its store.json is not taken for a foreign folder', () => {
  for (const damage of [rmSync, (file) => writeFile(file, '')]) {
    const { project, store, forget } = releasedStore();
    damage(join(store, 'store.json'));
    edit(join(store, 'history/activity.json'), (text) => text.slice(0, 200));
    assert.equal(project.json('scan', '--store', store).conversations, 8);
    assert.deepEqual(
      Object.keys(contentsOf(store)).filter((name) => name.includes('before-forge')),
      [],
    );
    assert.deepEqual(forget().left, []);
  }
});

for (const what of ['--project', '3977e7e2-f5e7-bd74-3cf3-57279d113a48']) {
  test(`lines that people added to a reflection's files outlive forget ${what}`, () => {
    const { project, store, forget } = releasedStore();
    const retrospective = 'forge/retrospectives/2026-12-14-143030-add-an-endpoint-for-wholesale-orders-and.md';
    const theme = 'brain/projects/bakery/themes/2026-12-14-start-services-migrate-test-and-commit.md';
    const [feedback, beside] = ['user-feedback.md', 'sketch.txt'].map((name) => `_logs/ep-16ea4403b4f1/${name}`);
    const edited = [feedback, beside, theme, retrospective, 'brain/cycles/_raw/ep-16ea4403b4f1.md'];
    for (const name of edited) appendFileSync(join(store, name), '- Ask Ada first.\n');

    const left = namesLeft(forget(what), store);
    assert.deepEqual(filesHolding(store, 'ask ada first'), edited.sort());
    assert.deepEqual(
      left.filter((name) => edited.includes(name)),
      edited,
    );
    assert.deepEqual(filesHolding(store, 'wholesale orders and update'), []);
    assert.equal(
      contentsOf(store)[retrospective],
      '<!-- Forge has forgotten what it wrote here. These lines are yours. -->\n\n- Ask Ada first.\n',
    );
    assert.doesNotMatch(project.cli(['status', '--store', store]).stdout, /retrospectives/);
  });
}

test("remarks in a mined gap and a person's section of the patterns stay", () => {
  const { store, forget } = releasedStore();
  edit(join(store, 'meta/skill-gaps.yaml'), (text) => text.replace('    type:', '    owner: Ada\n$&'));
  appendFileSync(join(store, 'forge/patterns.md'), '\n## Ours\n\nBake early.\n');
  forget();
  const rest = withoutLasting(store);
  assert.deepEqual(Object.keys(rest), ['forge/patterns.md', 'meta/skill-gaps.yaml']);
  assert.equal(rest['forge/patterns.md'], '## Ours\n\nBake early.\n');
  assert.match(rest['meta/skill-gaps.yaml'], /id: gap-001[^]*owner: Ada/);
  assert.doesNotMatch(rest['meta/skill-gaps.yaml'], /gap-002|pytest|toolu/);
});

test('no link is followed out of the store', NEEDS_LINKS, () => {
  const { store, forget } = releasedStore();
  const outside = scratchFolder();
  const linked = ['_logs', 'archive', 'brain', 'cartographer/landmines.md', 'lessons'];
  for (const [number, name] of linked.entries()) {
    renameSync(join(store, name), join(outside, `${number}`));
    symlinkSync(join(outside, `${number}`), join(store, name));
  }
  const before = contentsOf(outside);
  const { left } = forget();
  assert.deepEqual(contentsOf(outside), before);
  assert.deepEqual(namesLeft({ left: left.filter(({ reason }) => /is a link/.test(reason)) }, store), linked);
});

test('what was imported goes, unless it was edited since', () => {
  const project = scratchProject();
  const [source, store] = [scratchFolder(), scratchFolder()];
  for (const name of ['ovens', 'tills']) writeFile(join(source, `cartographer/modules/${name}.md`), `# ${name}\n`);
  const own = {
    'cartographer/landmines.md':
      '## Active Landmines\n- **Mine** — Mind it.\n\n## Resolved Landmines\n\n## Last Updated\n2099-01-01\n',
    'chronicle/signals.jsonl': '{"ts":"2026-01-01T00:00:00Z","skill":"mine"}\n',
  };
  for (const [name, text] of Object.entries(own)) {
    writeFile(join(store, name), text);
    writeFile(join(source, name), text.replace(/mine\b/i, 'Theirs'));
  }
  project.json('import', source, '--store', store);
  assert.deepEqual(
    filesHolding(store, 'theirs').filter((name) => name in own),
    Object.keys(own),
  );
  appendFileSync(join(store, 'cartographer/modules/tills.md'), 'Mine.\n');
  project.json('forget', '--project', '--store', store);
  assert.deepEqual(withoutLasting(store), { ...own, 'cartographer/modules/tills.md': '# tills\nMine.\n' });
});

test("another episode's reflection that quotes a lesson in the forgotten words is named", () => {
  const project = sampleProject();
  const [, secret] = ['apples', 'zanzibar'].map((word, day) => {
    const conversation = project
      .converse(word, Date.now() - (2 - day) * 86_400_000)
      .prompt('Update the client')
      .edit('web/client.ts')
      .prompt(`No, never edit the generated client by hand, ${word} depends on it`);
    conversation.save(project.transcripts);
    return conversation;
  });
  project.json('scan');
  const other = project.json('episodes')[1].id;
  project.json('reflect', other, '--auto');
  const { root } = project.open().store;
  const left = namesLeft(project.json('forget', secret.id), root);
  const quoting = filesHolding(root, 'zanzibar');
  assert.ok(quoting.includes(`_logs/${other}/retro.md`));
  assert.deepEqual(left, quoting);
});

test("a page that holds the forgotten words only in a theme's file name is named", async () => {
  const project = sampleProject();
  const conversations = ['apples', 'pears', 'plums', 'zanzibar'].map((word, day) => {
    const conversation = project
      .converse(word, Date.now() - (5 - day) * 86_400_000)
      .prompt('Add a test')
      .edit('tests/test_api.py')
      .prompt(`No, never use mocks in tests, ${word} hates it`)
      .edit('tests/test_api.py');
    conversation.save(project.transcripts);
    return conversation;
  });
  project.json('scan');
  const draft = { lesson: 'Never use mocks in tests, zanzibar hates it.', brain: 'project' };
  for (const episode of readEpisodes(project.open()).slice(0, 4)) await answer(project.open(), episode, draft);
  const { root } = project.open().store;
  const left = namesLeft(project.json('forget', conversations.at(-1).id), root);
  const holding = filesHolding(root, 'zanzibar');
  assert.ok(
    holding.some((name) => name.startsWith('brain/cycles/_raw/') && !/zanzibar hates/.test(contentsOf(root)[name])),
  );
  assert.deepEqual(left, holding);
});

test('what was entered in the form goes with its reflection', async () => {
  const sample = sampleProject();
  sample.json('scan');
  const project = sample.open();
  const [episode] = readEpisodes(project);
  await answer(project, episode, { answers: { notes: { text: 'The Zanzibar price was wrong.' } } });
  assert.ok(filesHolding(project.store.root, 'zanzibar').includes(`_logs/${episode.id}/user-feedback.md`));
  assert.deepEqual(sample.json('forget', '--project').left, []);
  assert.deepEqual(filesHolding(project.home.root, 'zanzibar'), []);
});
