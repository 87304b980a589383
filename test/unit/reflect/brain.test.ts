import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  consultBrain,
  readThemes,
  themeProblems,
  withdrawFromThemes,
  writeTheme,
} from '../../../src/core/app/reflections/themes';
import { pruneArchives, renderArchive } from '../../../src/core/formats/cycles/archive';
import { OwnedFiles } from '../../../src/core/store/edits';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { account } from './support';

const fresh = (options = {}) => scratchProject({ git: false }).open(options);
const OVEN = {
  brain: 'project',
  category: 'antipattern',
  title: 'The oven test is slow',
  description: 'Skip preheating.',
  keywords: ['oven', 'test', 'slow', 'preheat', 'bake'],
  facts: [],
  note: 'seen',
};

function write(project, fields, episodeId = 'ep-1') {
  project.store.writeText(`brain/cycles/_raw/${episodeId}.md`, 'An archive.\n', { rebuildable: true });
  return writeTheme(project, { ...OVEN, ...fields }, account({ episodeId }));
}

test('shared themes are routed by category, and their sources resolve wherever the store is', async () => {
  const project = fresh({ storePath: scratchFolder() });
  const places = [];
  for (const category of ['pattern', 'antipattern', 'operation', 'decision', 'reference']) {
    const keywords = [1, 2, 3, 4, 5].map((number) => `${category}${number}`);
    const { name } = await write(project, { brain: 'shared', category, title: category, keywords });
    places.push(name.split('/')[1]);
  }
  assert.deepEqual(places, ['cycles', 'cycles', 'cycles', 'forge-dev', 'forge-dev']);
  assert.match(
    (await write(project, { category: 'decision' })).name,
    /^brain\/projects\/project\/themes\/2026-05-04-the-oven-test-is-slow\.md$/,
  );
  assert.deepEqual(themeProblems({ project }), []);
});

test("links are reciprocal, an existing index is extended, and a person's edits stay", async () => {
  const project = fresh();
  const index = 'brain/projects/project/antipatterns.md';
  project.store.writeText(
    index,
    '# Ours\n\n## Theme pages\n\n## Format\n\n```\n- [`x`](./themes/x.md) — an example\n```\n',
  );
  const first = await write(project, { lessonIds: ['l-1'] });
  project.store.writeText(
    first.name,
    project.store
      .readText(first.name)
      .replace('category:', '# mine\nowner: kim\ncategory:')
      .replace('\nSkip preheating.', '\nAsk first.'),
  );
  const second = await write(
    project,
    { title: 'The oven door sticks', keywords: ['oven', 'bake', 'door', 'hinge', 'oil'] },
    'ep-2',
  );
  await write(project, { lessonIds: ['l-2', 'l-1'], title: 'Renamed', description: 'New advice.' }, 'ep-3');

  assert.deepEqual(
    readThemes(project).map(({ slug, related }) => [slug, related]),
    [
      [second.slug, [first.slug]],
      [first.slug, [second.slug]],
    ],
  );
  assert.match(project.store.readText(first.name), /# mine\nowner: kim[^]*\nAsk first\.[^]*ep-3\.md[^]*## See also/);
  assert.match(
    project.store.readText(index),
    /## Theme pages\n\n### Auto-linked\n\n- .*slow.*\n- .*sticks.*\n\n## Format/,
  );
  assert.deepEqual(themeProblems({ project }), []);

  await withdrawFromThemes(project, 'ep-2');
  assert.deepEqual([readThemes(project).map(({ related }) => related), themeProblems({ project })], [[[]], []]);
  assert.doesNotMatch(project.store.readText(index), /sticks/);
});

test('a theme stays clean and under its cap, whatever its text and however often it is extended', async () => {
  const hostile = fc
    .array(fc.constantFrom('[a](gone.md)', '[[ghost]]', '`', '\n## Sources\n', '---', ': ', '#', 'oven ', '\\', '"'), {
      minLength: 1,
      maxLength: 8,
    })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(hostile, hostile, async (title, text) => {
      const project = fresh();
      for (const id of ['ep-1', 'ep-2'])
        await write(project, { title, description: text, note: text, facts: [['Fails', text]] }, id);
      assert.deepEqual([readThemes(project).length, themeProblems({ project })], [1, []]);
    }),
    { seed: 4, numRuns: 25 },
  );
  const project = fresh();
  for (let number = 1; number <= 16; number += 1) await write(project, {}, `ep-${number}`);
  const [{ body, episodeIds }] = readThemes(project);
  assert.deepEqual([body.match(/^- `brain/gm).length, episodeIds.length], [12, 16]);
});

test('the lint names each fault with its line', async () => {
  const faultsAfter = async (change, fields = {}) => {
    const project = fresh();
    const { name, brain } = await write(project, fields);
    const store = brain === 'shared' ? project.home : project.store;
    store.writeText(name, change(store.readText(name), project, name));
    return themeProblems({ project }).map(({ level, code, line }) => `${level} ${code.replace('theme-', '')} ${line}`);
  };
  const copy = (edit) => (text, project, name) => {
    project.store.writeText(name.replace('.md', '_2.md'), edit(text));
    return text;
  };
  const cases = [
    [(text) => text.replace('antipattern', 'habit'), ['error front-matter 4']],
    [(text) => text.replace(/^description.*\n/m, ''), ['error front-matter 1']],
    [(text) => text.replace(/created_at: .*/, 'created_at: 2999-01-01'), ['error front-matter 6']],
    [(text) => text.replace(/keywords: .*/, 'keywords:\n  - oven'), ['warning keywords 5']],
    [
      (text) => `${text}[x](gone.md) [[ghost]] [web](https://example.com)\n`,
      ['error broken-link 20', 'error broken-link 20'],
    ],
    [(text) => text + 'line\n'.repeat(60), ['warning length 72']],
    [(text) => text + 'line\n'.repeat(100), ['error length 112']],
    [(text) => text.replace('ep-1.md', 'gone.md'), ['warning sources 17']],
    [(text) => text.replace('related_themes: []', 'related_themes: [ghost]'), ['warning dangling-edge 8']],
    [(text) => text.replace('antipattern', 'pattern'), ['warning index 4']],
    [copy((text) => text), ['warning orphan 4', 'warning duplicate 2']],
    [
      copy((text) =>
        text.replace('antipattern', 'pattern').replace('title: ', 'title: Not ').replace('preheat, bake', 'a, b'),
      ),
      ['warning index 4', 'warning contradiction 5'],
    ],
    [
      copy((text) => text.replace('related_themes: []', 'related_themes: [2026-05-04-the-oven-test-is-slow]')),
      ['warning orphan 4', 'warning one-way-link 8', 'warning duplicate 2'],
    ],
    [
      (text) => text.replace('antipattern', 'decision'),
      ['error category-scope 4', 'warning index 4'],
      { brain: 'shared' },
    ],
    [(text) => `${text}- \`gone.md\` — moved\n`, ['warning stale-source 20'], { brain: 'shared' }],
  ];
  for (const [change, expected, fields] of cases)
    assert.deepEqual(await faultsAfter(change, fields), expected, String(change));
});

test('a damaged theme is left as it is, and gets no twin', async () => {
  const project = fresh();
  const { name } = await write(project, {});
  project.store.writeText(name, '---\ntitle: [\n---\n');
  await assert.rejects(write(project, {}, 'ep-2'), /slow\.md:\d+: not valid YAML/);
  assert.deepEqual(project.store.list('brain/projects/project/themes'), [name]);
});

test('what the profile answers is no gap', () => {
  const project = fresh();
  project.store.writeText(
    'brain/projects/project/profile.md',
    '# Bakery\n\nThe database container must be started before migrating.\n',
  );
  const roadblocks = ['Database container not started', 'The printer jams on labels'].map((label) => ({
    kind: 'failure',
    label,
    text: label,
    count: 1,
  }));
  consultBrain(project, account({ roadblocks }));
  consultBrain(project, account({ roadblocks }));
  assert.deepEqual(project.store.readText('_logs/ep-1/brain-gaps.jsonl').match(/"query":"[^"]*"/g), [
    '"query":"The printer jams on labels"',
  ]);
});

test('only routine archives that Forge wrote are cleared out, 30 days on', () => {
  const project = fresh({ now: () => new Date('2026-05-04') });
  const facts = { outcome: 'success', project: project.name, at: project.now().toISOString() };
  const archive = (episodeId, fields, themes = []) => {
    const text = renderArchive(project.store, account({ episodeId, ...fields }), facts, themes);
    new OwnedFiles(project.store, episodeId).write(`brain/cycles/_raw/${episodeId}.md`, text);
    return text;
  };
  project.store.writeText('brain/cycles/_raw/imported.md', archive('routine', {}));
  assert.match(
    archive('wedged', { roadblocks: [{ kind: 'wedge', text: 'Stuck', count: 3 }] }),
    /retention: load-bearing/,
  );
  assert.match(
    archive('decided', {}, [{ category: 'decision', name: 'd.md', file: project.store.path('d.md') }]),
    /retention: interesting\ncited_by:\n {2}- d\.md/,
  );
  const left = (newest) => (
    pruneArchives(project.store, newest),
    project.store.list('brain/cycles/_raw').map((name) => basename(name, '.md'))
  );
  assert.deepEqual(left('2026-06-02'), ['decided', 'imported', 'routine', 'wedged']);
  assert.deepEqual(left('2026-06-04'), ['decided', 'imported', 'wedged']);
});
