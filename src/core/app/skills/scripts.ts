import { posix } from 'node:path';
import { ForgeError } from '../../base';
import { logScriptTest, readProposals, requireProposal } from '../../formats';
import { testScript, type ScriptResult } from '../../guidance';
import { scriptsOf, type Proposal, type ScriptSet } from '../../proposals';
import type { Context } from '../context';
import { change } from '../publish';

export function skillScripts({ project }: Context, proposalId: string): ScriptSet {
  return scriptsOf(project.root, requireProposal(project, proposalId));
}

/** The pending proposals that bring a script which needs a test. */
export function scriptedProposals({ project }: Context): Proposal[] {
  return readProposals(project).filter(
    (proposal) => proposal.status === 'pending' && scriptsOf(project.root, proposal).tested.length > 0,
  );
}

/** Runs a proposal's scripts on their fixtures. `hash` is that of the scripts that the user agreed to run. */
export async function runSkillScripts(
  context: Context,
  { id, hash }: { id: string; hash: string },
): Promise<ScriptResult[]> {
  const { project, work } = context;
  const scripts = skillScripts(context, id);
  if (!project.trusted) throw new ForgeError('restricted', 'Forge runs no script in Restricted Mode.');
  if (scripts.hash !== hash) {
    throw new ForgeError(
      'scripts_changed',
      'The scripts changed after they were shown, so none was run. Start the test again.',
    );
  }
  const results: ScriptResult[] = [];
  for (const script of scripts.tested) {
    work.progress?.(`Testing ${posix.basename(script)}`);
    results.push(await testScript(project.env, scripts.files, script, work));
  }
  await change(project, () => logScriptTest(project.store, { hash, at: project.now().toISOString(), results }));
  return results;
}
