import * as vscode from 'vscode';
import type { Lesson } from '../../core/app';
import { OPEN_LESSON } from '../hints/links';
import { Coalesced } from '../shell/coalesced';
import { isScanned, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

/** Long enough for one look to serve the several changes of a scan. */
const PAUSE_MS = 500;
/** A pull can bring many back at once, and the editor shows no more notifications than this. The rest follow later. */
const AT_ONCE = 3;

/** Asks once about each landmine whose change came back. Its page and its CodeLens keep the question until it is answered. */
export function askAboutReturned(forge: Forge): void {
  const memory = forge.context.workspaceState;
  const look = async (): Promise<void> => {
    for (const folder of vscode.workspace.isTrusted ? forge.folders.all.filter(isScanned) : []) {
      const key = `askedAbout ${folder.storePath}`;
      const [returned, asked] = [
        await forge.read('returnedLandmines', undefined, { folder }),
        memory.get<string[]>(key, []),
      ];
      const old = returned.filter(({ id }) => asked.includes(id));
      const news = returned.filter((lesson) => !old.includes(lesson)).slice(0, AT_ONCE);
      if (news.length > 0 || old.length < asked.length)
        await memory.update(
          key,
          [...old, ...news].map(({ id }) => id),
        );
      for (const lesson of news) ask(forge, folder, lesson).catch((error: unknown) => forge.showError(error));
    }
  };
  const looks = forge.own(new Coalesced(PAUSE_MS, look, (error) => forge.logError(error)));
  forge.own(forge.onDidChange(() => looks.request()));
  looks.request();
}

function ask(forge: Forge, folder: Folder, { id, title, statusReason }: Lesson): Promise<void> {
  const decide = (decision: 'active' | 'resolved') => async (): Promise<void> => {
    // A notification can outlast its question.
    if ((await forge.read('returnedLandmines', undefined, { folder })).some((lesson) => lesson.id === id))
      await forge.change('decideOnLesson', { lessonId: id, decision }, { folder });
    else void showMessage('info', 'That question is no longer open.');
  };
  return showMessage(
    'warning',
    `Back in the code: ${title}. ${statusReason} Agents are not warned of it until you decide.`,
    {
      'Keep Warning': decide('active'),
      'It Is Fine Now': decide('resolved'),
      'Show Why': () => vscode.commands.executeCommand(OPEN_LESSON, id, folder.path),
    },
  );
}
