import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkSkills } from '../../../src/core/app/skills/check';
import { skillProject } from './support';

const TREE = 'world/knowledge/tree/_tree.yaml';
const NODES = {
  ci: { confidence: 0.6 },
  logs: { confidence: 0.59 },
  ruled: { confidence: 0.1, capability_level: 'MASTER' },
  young: { confidence: 0.9, capability_level: 'CALIBRATE' },
  blank: null,
};

test('forged skills are held against the knowledge tree, when there is one', async () => {
  const project = skillProject();
  const skills = {
    ...Object.fromEntries([...Object.keys(NODES), 'lost'].map((category) => [`of-${category}`, { category }])),
    'by-gap': { gap_ref: 'gap-001' },
    loose: { gap_ref: null },
    archived: { archived_date: '2026-01-01' },
  };
  project.store.writeJson('world/forged-skills.yaml', { skills });
  const gap = { id: 'gap-001', procedure_name: 'by-gap', status: 'forged', type: 'utility', category: 'logs' };
  project.store.writeJson('meta/skill-gaps.yaml', { gaps: [gap] });
  const found = async () =>
    (await checkSkills(project.open())).flatMap(({ code, message }) =>
      /^(?:category|confidence|malformed)/.test(code) ? `${code}: ${message}` : [],
    );
  assert.deepEqual(await found(), []);

  project.store.writeJson(TREE, { nodes: NODES });
  assert.deepEqual(await found(), [
    'confidence-low: of-logs belongs to logs, where confidence is 0.59, and EXPLOIT starts at 0.6.',
    'confidence-low: of-young belongs to young, which is at CALIBRATE, below EXPLOIT.',
    'confidence-low: of-blank belongs to blank, which has no capability level or confidence.',
    'category-unknown: of-lost belongs to lost, which is not in the knowledge tree.',
    'confidence-low: by-gap belongs to logs, where confidence is 0.59, and EXPLOIT starts at 0.6.',
    'category-missing: loose has no "category" of the knowledge tree, here or in its gap.',
  ]);

  project.store.writeText(TREE, 'nodes: [\n');
  assert.match((await found()).join('\n'), /^malformed-file: not valid YAML.*$/);
});
