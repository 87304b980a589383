import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { contributes } from '../../../package.json';
import { connectionChoices } from '../../../src/core/app/agents/connect';
import { draftConnection } from '../../../src/core/app/proposals/connections';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { CONNECTIONS } from '../../../src/core/proposals/sources/connections/connections';
import { FORGE_SKILL } from '../../../src/core/proposals/sources/connections/skill';
import { contextOf } from '../../support/context';
import { scratchProject } from '../../support/scratch';
import { approve, submit, undo } from '../proposals/support';

const SKILL = CONNECTIONS.find(({ via }) => via === 'skill');

test("the shipped skill passes Forge's linter, and names only tools and commands that exist", () => {
  assert.deepEqual(lintSkill(FORGE_SKILL, SKILL.file), []);
  const known = [
    ...contributes.languageModelTools.map(({ name }) => name),
    ...contributes.commands.map(({ title }) => title),
  ];
  const named = FORGE_SKILL.match(/forge_\w+|(?<=\*\*Forge: )[^*]+/g);
  assert.deepEqual([named.length > 5, named.filter((name) => !known.includes(name))], [true, []]);
});

test('it is added and removed by approval, can be undone, and is not registered as a forged skill', async () => {
  const project = scratchProject();
  project.commit('Start', { 'CLAUDE.md': 'Be brief.\n' });
  const change = async (connect) => {
    const proposal = await submit(project.open(), draftConnection(project.open(), SKILL, connect));
    await approve(project.open(), proposal);
    return proposal;
  };
  const isThere = () =>
    connectionChoices(contextOf(project.open())).find(({ file }) => file === SKILL.file).standing === 'connected';
  await undo(project.open(), await change(true));
  assert.equal(existsSync(join(project.root, '.claude')), false);
  await change(true);
  assert.deepEqual([project.read(SKILL.file), isThere()], [FORGE_SKILL, true]);
  project.json('scan');
  assert.deepEqual([project.json('proposals'), project.open().store.exists('world/forged-skills.yaml')], [[], false]);
  const removal = await change(false);
  assert.equal(isThere(), false);
  await undo(project.open(), removal);
  assert.equal(project.read(SKILL.file), FORGE_SKILL);
});

test("somebody else's skill of that name is neither replaced nor removed", () => {
  const project = scratchProject();
  project.write(SKILL.file, '---\nname: forge\ndescription: Ours, about forge-reflect.\n---\n');
  assert.throws(() => draftConnection(project.open(), SKILL, true), /is another skill named forge/);
  assert.equal(draftConnection(project.open(), SKILL, false), undefined);
});
