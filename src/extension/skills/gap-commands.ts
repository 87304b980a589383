import * as vscode from 'vscode';
import type { GapStanding } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { Interview } from './interview';
import { rowsOf } from './pick';

const VALUES = [
  { label: 'Medium', description: 'It takes a few minutes each time', value: 'medium' },
  { label: 'High', description: 'It is slow, or easy to get wrong', value: 'high' },
  { label: 'Low', description: 'Only keep count of it', value: 'low' },
] as const;

export async function recordGap(forge: Forge): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const interview = new Interview('Record Skill Gap');
  const open = (await rowsOf(forge, 'gaps')).map(({ label, description, subject }) => ({
    label,
    description,
    subject,
  }));
  const fresh = { label: '$(add) A new gap', description: undefined, subject: undefined };
  const chosen = open.length > 0 ? await interview.choose('Which procedure did you meet?', [fresh, ...open]) : fresh;
  const known = chosen.subject ? await forge.read('gapStanding', chosen.subject, { folder }) : undefined;
  const description =
    known?.description ??
    (await interview.ask({ prompt: 'What had to be done by hand?', placeHolder: 'Fetch the CI logs' }));
  const name = known?.name ?? (await interview.askName(description));
  const steps = known ? undefined : await interview.askSteps(0);
  const phrase = await interview.ask({
    prompt: 'What would you say to ask for it?',
    placeHolder: 'get the CI logs',
    optional: true,
  });
  const { value } = await interview.choose('How much would a skill be worth?', [...VALUES]);
  const { failed } = await interview.choose('Did the procedure work this time?', [
    { label: 'It worked', failed: false },
    { label: 'It did not', failed: true },
  ]);
  const gap = await forge.change('recordSkillGap', { name, description, steps, phrase, value, failed }, { folder });
  interview.finish();
  if (gap.unmet.length > 0) void showMessage('info', `Recorded ${gap.name}. ${reasonsOf(gap)}`, showGap(gap));
  else
    void showMessage('info', `${gap.name} is ready to forge.`, {
      Forge: () => vscode.commands.executeCommand('forge.forgeSkill', gap.id),
    });
}

export async function forgeSkill(forge: Forge, argument: unknown): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const gapId = await pickGap(forge, argument, 'Choose the gap to forge a skill from');
  if (!gapId) return;
  let gap: GapStanding & { note?: string } = await forge.read('gapStanding', gapId, { folder });
  const lacks = (wanted: string): boolean => gap.unmet.some(({ criterion }) => criterion === wanted);
  if (gap.unmet.some(({ criterion }) => criterion !== 'steps' && criterion !== 'text')) {
    void showMessage('warning', `${gap.name} cannot be forged. ${reasonsOf(gap)}`, showGap(gap));
    return;
  }
  const interview = new Interview(`Forge ${gap.name}`);
  if (lacks('text')) {
    gap = await forge.withProgress(`Writing ${gap.name}`, (work) =>
      forge.change('writeGap', gapId, { ...work, folder }),
    );
    if (gap.note) void showMessage('warning', gap.note);
  }
  const named = lacks('text') ? await interview.askPurpose(gap.example && `Asked for as "${gap.example}"`) : undefined;
  const steps = lacks('steps') ? await interview.askSteps(2) : undefined;
  const forms = [
    { label: 'As steps', description: 'The agent runs each check', scriptChecks: false },
    { label: 'As a companion script', description: 'One script runs them; you test it first', scriptChecks: true },
  ];
  const form =
    gap.scriptable.length > 0
      ? await interview.choose(`How should the skill run ${gap.scriptable.join(', ')}?`, forms)
      : undefined;
  const { id } = await forge.withProgress(`Forging ${gap.name}`, (work) =>
    forge.change('forgeGap', { gapId, steps, named, scriptChecks: form?.scriptChecks }, { ...work, folder }),
  );
  interview.finish();
  await vscode.commands.executeCommand('forge.openProposal', id);
}

export async function dismissGap(forge: Forge, argument: unknown): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const id = await pickGap(forge, argument, 'Choose the gap to dismiss');
  if (!id) return;
  const interview = new Interview(`Dismiss ${(await forge.read('gapStanding', id, { folder })).name}`);
  const reason = await interview.ask({ prompt: 'It will never be forged. Why not?', optional: true });
  await forge.change('dismissSkillGap', { id, reason }, { folder });
  interview.finish();
}

function pickGap(forge: Forge, argument: unknown, placeHolder: string): Promise<string | undefined> {
  return pickSubject(argument, {
    rows: () => rowsOf(forge, 'gaps'),
    placeHolder,
    whenEmpty: 'There are no open skill gaps.',
  });
}

function showGap({ id }: GapStanding): Record<string, () => unknown> {
  return { 'Show Gap': () => vscode.commands.executeCommand('forge.listGaps', id) };
}

function reasonsOf({ unmet }: GapStanding): string {
  return unmet.map(({ reason }) => reason).join(' ');
}
