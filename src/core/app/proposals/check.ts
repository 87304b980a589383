import { join } from 'node:path';
import { lineAt, plainText, problemOf, type CheckProblem } from '../../base';
import { RECORDS, StoredProposal, journalName, readQueue } from '../../formats';
import { isQuestion, placeholdersIn, planApply, targetOf, type Inputs, type Proposal } from '../../proposals';
import type { Project } from '../../store';
import { inputsOf } from './inputs';

/** Audits the proposals, their snapshots and the queue, and reports placeholders that nobody has filled. */
export function checkProposals(project: Project): CheckProblem[] {
  const inputs = inputsOf(project);
  const journal = journalName(project.root);
  const interrupted: CheckProblem = {
    level: 'error',
    code: 'interrupted-change',
    file: project.store.path(journal),
    message: 'a change was cut short; run "review" or open the project in the editor, to roll it back or complete it',
  };
  return [
    ...(project.store.exists(journal) ? [interrupted] : []),
    ...project.store.list(RECORDS, '.json').flatMap((name) => checkRecord(project, inputs, name)),
    ...readQueue(project.store, project.root)
      .flatMap((file) => file.problems)
      .map((problem): CheckProblem => ({ level: 'error', code: 'malformed-queue', ...problem })),
    ...inputs.guidance.flatMap(({ path, text }) =>
      placeholdersIn(path.startsWith('.forge/templates/') ? '' : text).map((key): CheckProblem => ({
        level: 'warning',
        code: 'unfilled-placeholder',
        file: join(project.root, path),
        line: lineAt(text, text.indexOf(`{{${key}}}`)),
        message: `{{${key}}} is not filled in`,
      })),
    ),
  ];
}

function checkRecord(project: Project, inputs: Inputs, name: string): CheckProblem[] {
  const file = project.store.path(name);
  let proposal: Proposal | undefined;
  try {
    proposal = project.store.readJson(name, StoredProposal);
  } catch (error) {
    return [{ level: 'error', code: 'malformed-proposal', ...problemOf(file, error) }];
  }
  if (proposal?.status === 'pending' && isQuestion(proposal)) {
    const stale = join(project.root, targetOf(proposal).path);
    return [{ level: 'warning', code: 'stale-guidance', file: stale, message: plainText(proposal.rationale) }];
  }
  if (proposal?.status === 'pending') {
    const causes = [...planApply(inputs, [proposal]).refused.values()];
    return causes.map((message) => ({ level: 'warning', code: 'proposal-does-not-apply', file, message }));
  }
  const snapshot = proposal?.status === 'applied' ? proposal.steps.at(-1)?.snapshot : undefined;
  return (snapshot?.files ?? [])
    .filter((saved) => inputs.savedState(snapshot?.index ?? 0, saved) === undefined)
    .map(({ path }) => ({
      level: 'warning',
      code: 'snapshot-missing',
      file,
      message: `the snapshot of ${path} is gone, so Undo restores its text but perhaps not its exact bytes`,
    }));
}
