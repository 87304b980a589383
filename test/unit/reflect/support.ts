import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { beginReflection } from '../../../src/core/app/reflections/begin';
import { finishReflection, inferReflection } from '../../../src/core/app/reflections/finish';
import { scan } from '../../../src/core/app/scan/scan';
import { sampleProject } from '../../support/sample';
import { scratchFolder } from '../../support/scratch';

/** Scans the sample once. Each call of `fresh` then gives a project with its own copy of Forge's home. */
export async function scannedSample(prepare = (sample) => void sample) {
  const sample = sampleProject();
  prepare(sample);
  await scan(sample.open());
  const fresh = (options = {}) => {
    const FORGE_HOME = scratchFolder();
    cpSync(join(sample.home, '.forge-reflect'), FORGE_HOME, { recursive: true });
    return sample.open({ env: { ...sample.env, FORGE_HOME }, ...options });
  };
  return { ...sample, fresh };
}

export function episodeAbout(project, words) {
  return readEpisodes(project).find(({ title }) => title.includes(words));
}

/** Opens the form and submits it. */
export async function answer(project, episode, draft = {}) {
  return finishReflection(project, episode, await beginReflection(project, episode), draft);
}

export function retrospective(number, fields = {}) {
  return {
    name: `forge/retrospectives/${String(number).padStart(3, '0')}.md`,
    timestamp: new Date(Date.UTC(2026, 0, number)).toISOString(),
    task: `Task ${number}`,
    skillsUsed: [],
    duration: '5 min',
    deviationType: 'none',
    lowConfidence: [],
    outcome: 'success',
    inferred: false,
    lessonIds: [],
    planned: 'A plan',
    actual: 'A change',
    deviation: 'None',
    worked: [],
    wentWrong: [],
    lesson: '',
    tags: [],
    ...fields,
  };
}

export function account(fields = {}) {
  return {
    episodeId: 'ep-1',
    title: 'Export orders',
    startedAt: '2026-05-04T09:00:00.000Z',
    endedAt: '2026-05-04T09:30:00.000Z',
    activity: 'build',
    intent: { text: 'Export orders' },
    shipped: { text: 'One file.' },
    files: ['src/export/csv.ts'],
    commits: 1,
    divergences: [],
    repeats: [],
    roadblocks: [],
    worked: [],
    checkRuns: 0,
    completed: true,
    acceptance: 'accepted',
    cost: { wallMs: 1_800_000, activeMs: 1_200_000, prompts: 1, calls: 9, failedCalls: 0, subagents: 0 },
    skills: [],
    phases: ['edit'],
    promptHash: 'a'.repeat(64),
    lessonIds: [],
    lowConfidence: [],
    diagnostics: [],
    decisions: [],
    tags: ['export'],
    ...fields,
  };
}

export function reflectAutomatically(project, episode) {
  return inferReflection({ project, work: {} }, episode.id);
}
