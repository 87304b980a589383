import { lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { actOnApproval } from '../../../src/core/app/proposals/approve';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { draftRule } from '../../../src/core/app/proposals/rules';
import { submitProposals } from '../../../src/core/app/proposals/submit';
import { requireProposal } from '../../../src/core/formats/queue/records';
import { readTarget } from '../../../src/core/guidance/files/targets';
import { unifiedDiff } from '../../../src/core/proposals/diffs';
import { planApply } from '../../../src/core/proposals/review/plan';
import { planUndo } from '../../../src/core/proposals/review/plan-undo';

export const SKILL_PATH = '.claude/skills/release/SKILL.md';
export const SKILL = `---
name: release
description: Publishes a release. Use whenever the user asks to release.
---

# Release

## When NOT to use

- The user only wants a build.

## Steps

1. Run \`make test\`.
2. Run \`make publish\`.
`;

export function lessonOf(id, fields = {}) {
  const occurrences = fields.occurrences ?? 2;
  const at = '2026-03-01T10:00:00.000Z';
  const sightings = Array.from({ length: occurrences }, (_, index) => ({
    conversationId: `c${index}`,
    eventId: `${id}-${index}`,
    at,
    wastedCalls: 2,
    wastedMs: 30_000,
  }));
  return {
    ...{ id, aliases: [], kind: 'landmine', source: 'transcript', status: 'active', scope: 'repository' },
    ...{ title: `${id} fails`, rule: `Run \`${id}\` through \`mise exec\`.`, failing: id, error: 'gone', fix: 'mise' },
    ...{ occurrences, days: 1, firstSeen: at, lastSeen: at, agents: [], score: occurrences, paths: [], sightings },
    evidence: sightings.map((each) => ({ ref: `${each.conversationId}#${each.eventId}`, timestamp: at, excerpt: id })),
    ...fields,
  };
}

export function frictions(amount) {
  return Array.from({ length: amount }, (_, index) => ({ id: `f${index}`, episodeId: `e${index}` }));
}

/** An agent's draft that gives `path` the text `after`. */
export function draftOf(project, path, after, fields = {}) {
  const before = readTarget(project.root, path);
  return {
    category: before === null ? 'new-skill' : after === null ? 'deletion' : 'skill-update',
    ...{ source: 'test', author: 'agent', topic: `${path} ${after}`, title: path, evidence: [] },
    rationale: 'Releases keep going out without their notes.',
    changes: [{ path, before, after }],
    frictions: frictions(3),
    ...fields,
  };
}

export function recordOf(path, before, after, fields = {}) {
  const diff_body = unifiedDiff({ path, before, after });
  const rationale = 'Releases keep going out without their notes.';
  return { op: 'update_skill', target_path: path, diff_body, rationale, sourceFrictionIds: ['a', 'b', 'c'], ...fields };
}

export async function submit(project, draft) {
  return (await submitProposals(project, [draft]))[0];
}

export function submitRule(project, rule, author = 'person') {
  return submit(project, draftRule(project, { rule, rationale: 'It matters.', author }));
}

/** What the review page's handler would send for the plan as it is now. */
export function approvalFor(project, ...proposals) {
  const proposalIds = proposals.map(({ id }) => id);
  const current = proposalIds.map((id) => requireProposal(project, id));
  return { direction: 'apply', proposalIds, shownHash: planApply(inputsOf(project), current).hash };
}

export function approve(project, ...proposals) {
  return actOnApproval(project, approvalFor(project, ...proposals));
}

export function undo(project, { id }) {
  const shownHash = planUndo(inputsOf(project), requireProposal(project, id)).hash;
  return actOnApproval(project, { direction: 'undo', proposalIds: [id], shownHash });
}

/** Every file, link and folder outside `.git`, with its bytes and permissions. */
export function treeOf(root) {
  const paths = readdirSync(root, { recursive: true })
    .map((path) => String(path).replaceAll(sep, '/'))
    .filter((path) => !/^\.git\b(?!hub)/.test(path));
  return Object.fromEntries(
    paths.map((path) => {
      const file = join(root, path);
      const stats = lstatSync(file);
      if (stats.isSymbolicLink()) return [path, `link to ${readlinkSync(file)}`];
      return [path, stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(file, 'latin1')}` : 'folder'];
    }),
  );
}
