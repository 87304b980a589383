import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { FromReview, type ReviewState } from '../../../webview-ui/review/protocol';
import { count, type Approval } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import type { Page, PageDefinition } from '../shell/page';
import type { OpenDiff } from './native-diff';

/** The page's subject is a proposal's id, or empty for the batch. */
export function reviewPage(forge: Forge, openDiff: OpenDiff): PageDefinition<ReviewState, FromReview> {
  async function handle(message: FromReview, page: Page): Promise<void> {
    const { folder } = page;
    const options = { folder };
    switch (message.type) {
      case 'approve':
        return carryOut(forge, page, 'apply', message.ids, message.shownHash);
      case 'undo':
        return carryOut(forge, page, 'undo', [message.id], message.shownHash);
      case 'reject':
        return thenNext(forge, page, () => forge.change('rejectProposal', message, options));
      case 'later':
        return thenNext(forge, page, () => forge.change('postponeProposals', message.ids, options));
      case 'reopen':
        return forge.change('reopenProposal', message.id, options);
      case 'edit':
        return forge.change('editProposal', message, options);
      case 'deepen':
        return runIn(forge, page, 'forge.deepen', message.lessonId);
      case 'score':
        await forge.withProgress('Forge', (work) => forge.change('judgeProposal', message.id, { folder, ...work }));
        return page.show(page.subject);
      case 'test-scripts':
        await runIn(forge, page, 'forge.testSkillScripts', message.id);
        return page.show(page.subject);
      case 'open-diff':
        return openDiff(folder, page.subject || undefined);
      case 'done':
        page.close();
        return void (await vscode.commands.executeCommand('forge.showOverview', folder.path));
      case 'show':
        return page.show(message.id ?? '');
    }
  }

  return {
    messages: FromReview,
    load: ({ subject, folder }) => forge.read('reviewState', subject || undefined, { folder }),
    title: (state) => (state.view === 'batch' ? 'Review Proposals' : `Review: ${state.title}`),
    handle,
  };
}

/** The one place in the editor where an approval is made, in answer to a click in the page. */
async function carryOut(
  forge: Forge,
  page: Page,
  direction: Approval['direction'],
  proposalIds: readonly string[],
  shownHash: string,
): Promise<void> {
  const { folder } = page;
  await forge.read('requireTargetsSaved', { ids: proposalIds, unsaved: unsavedFiles() }, { folder });
  const approval = { direction, proposalIds, shownHash } as Approval;
  const { lines, newSkillIds } = await forge.change('carryOutApproval', approval, { folder });
  // Waiting for the new state keeps the buttons off until the page no longer offers what was just done.
  await page.show(page.subject);
  const told = [...(proposalIds.length > 1 ? [`Applied ${count(proposalIds.length, 'proposal')}.`] : []), ...lines];
  const stage = async (): Promise<void> => {
    for (const id of newSkillIds) await runIn(forge, page, 'forge.stageSkill', id);
  };
  const canStage = newSkillIds.length > 0 && folder.repository;
  if (told.length > 0 || canStage) {
    void showMessage('info', told.join(' ') || 'The skill is in place.', canStage ? { 'Stage in Git': stage } : {});
  }
}

/** A tab that was restored with its edits, or that another kind of editor holds, may have no text document. */
function unsavedFiles(): string[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => tab.isDirty);
  const uris = [
    ...vscode.workspace.textDocuments.flatMap((document) => (document.isDirty ? document.uri : [])),
    ...tabs.flatMap(({ input }) =>
      input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : [],
    ),
  ];
  // An untitled document has a whole path when it was opened as a file that does not exist yet.
  return uris.flatMap(({ scheme, fsPath }) => (/^(?:file|untitled)$/.test(scheme) && isAbsolute(fsPath) ? fsPath : []));
}

/** After a proposal is set aside, one by one goes on with the one after it. */
async function thenNext(forge: Forge, page: Page, decide: () => Promise<void>): Promise<void> {
  const pending = await forge.read('pendingProposalIds', undefined, { folder: page.folder });
  await decide();
  const next = pending[pending.indexOf(page.subject) + 1] ?? pending.find((id) => id !== page.subject);
  await page.show(page.subject && next ? next : '');
}

/** Commands act on the current project, which may have been switched since the page opened. */
async function runIn(forge: Forge, { folder }: Page, command: string, id: string): Promise<void> {
  await forge.folders.choose(folder);
  await vscode.commands.executeCommand(command, id);
}
