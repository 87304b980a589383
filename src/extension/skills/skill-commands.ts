import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { subjectOf } from '../shell/row';
import { Interview } from './interview';
import { rowsOf } from './pick';

const ORIGIN = { prompt: 'What prompted this? It goes in the level history', optional: true };
const WAYS = [
  { label: 'Only this', description: 'It is a job of its own, such as taking a release back', withUsualSteps: false },
  { label: 'The usual steps, with this', description: 'It varies them, as a pre-release does', withUsualSteps: true },
];

export async function newSkill(forge: Forge): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const interview = new Interview('New Skill');
  const { purpose, name } = await interview.askPurpose();
  const steps = await interview.askSteps(1);
  const request = { name, purpose, steps, phrases: await interview.askPhrases(), origin: await interview.ask(ORIGIN) };
  const { id } = await forge.change('requestSkill', request, { folder });
  interview.finish();
  await vscode.commands.executeCommand('forge.openProposal', id);
}

export async function levelUpSkill(forge: Forge, argument: unknown): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const skill = await pickSubject(argument, {
    rows: () => rowsOf(forge, 'project'),
    placeHolder: 'Choose the skill to level up',
    whenEmpty: 'This project has no skills yet.',
  });
  if (!skill) return;
  const interview = new Interview(
    `Level Up ${/SKILL\.md$/i.test(skill) ? basename(dirname(skill)) : basename(skill, '.md')}`,
  );
  const capability = await interview.ask({ prompt: 'Name the new capability', placeHolder: 'Pre-releases' });
  const guidance = await interview.ask({
    prompt: 'What should the agent do? The review lets you write more',
    placeHolder: 'For a pre-release, publish with `--tag next`.',
  });
  const phrases = await interview.askPhrases();
  const way =
    phrases.length > 0 ? await interview.choose(`What should the agent do on "${phrases[0]}"?`, WAYS) : undefined;
  const { withUsualSteps } = way ?? {};
  const request = { skill, capability, guidance, phrases, withUsualSteps, origin: await interview.ask(ORIGIN) };
  const { id } = await forge.change('requestLevelUp', request, { folder });
  interview.finish();
  await vscode.commands.executeCommand('forge.openProposal', id);
}

export async function stageSkill(forge: Forge, argument: unknown, folderPath: unknown): Promise<void> {
  const id = subjectOf(argument);
  if (!id) return;
  const paths = await forge.change('stageSkillFiles', id, { folder: forge.folders.at(subjectOf(folderPath)) });
  void showMessage('info', `Staged ${count(paths.length, 'file')}. Commit to share the skill.`);
}

export async function analyseMutations(forge: Forge): Promise<void> {
  const { file, retrospectives, proposals, watching, resumed, note } = await forge.withProgress(
    'Mutation analysis',
    (work) => forge.change('runMutationAnalysis', undefined, work),
  );
  const pending = proposals.filter(({ status }) => status === 'pending');
  const text =
    `${resumed ? 'Resumed the interrupted analysis of' : 'Analysed'} ${count(retrospectives, 'retrospective')}: ` +
    `${count(pending.length, 'proposal')} to review, ${count(watching.length, 'deviation')} on the watch list.`;
  void showMessage(note ? 'warning' : 'info', note ? `${text} ${note}` : text, {
    ...(pending[0] && { Review: () => vscode.commands.executeCommand('forge.openProposal', pending[0]?.id) }),
    'Open Report': () => vscode.window.showTextDocument(vscode.Uri.file(file)),
  });
}
