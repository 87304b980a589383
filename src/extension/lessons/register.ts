import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { pickSubject } from '../shell/pick';
import { askText } from '../shell/prompts';
import { registerReport } from '../shell/report';
import { subjectOf } from '../shell/row';
import { createTree, isClickedRow } from '../shell/tree';
import { addLandmine } from './add-landmine';
import { confirmLesson, rewordLesson, takeBackConfirmation } from './confirm';
import { registerEvidence } from './evidence';
import type { LessonChoice } from './operations';

export function registerLessons(forge: Forge): void {
  createTree(forge, 'forge.landmines', () => forge.read('landmineRows'));
  createTree(forge, 'forge.patterns', () => forge.read('patternRows'));
  registerEvidence(forge);
  const openLesson = registerPage(forge, 'lesson', async () => (await import('./pages')).lessonPage(forge));
  const openHotspot = registerReport(forge, 'hotspot', ({ subject, folder }) =>
    forge.read('hotspotReport', subject, { folder }),
  );
  const openSuppressed = registerReport(forge, 'suppressed', ({ folder }) =>
    forge.read('suppressedReport', undefined, { folder }),
  );

  const pickLesson = (argument: unknown, which: LessonChoice, verb: string): Promise<string | undefined> =>
    pickSubject(argument, {
      rows: () => forge.read('lessonChoices', which),
      first: openLesson.inFront(),
      placeHolder: `Choose the lesson to ${verb}`,
      whenEmpty: `There is no lesson to ${verb}.`,
    });

  forge.command('forge.addLandmine', () => addLandmine(forge));
  forge.command('forge.showSuppressed', () => openSuppressed('all'));
  forge.command('forge.openHotspot', (argument) => openHotspot(subjectOf(argument) ?? ''));
  forge.command('forge.openLesson', async (argument, folderPath) => {
    const id = await pickLesson(argument, 'all', 'open');
    if (id) await openLesson(id, forge.folderOr(folderPath));
  });
  forge.command('forge.confirmLesson', async (argument) => {
    const lessonId = await pickLesson(argument, 'candidate', 'confirm');
    // An agent in the editor can run commands too, so without a click the line is put to the person first.
    if (lessonId) await (isClickedRow(argument) ? confirmLesson : rewordLesson)(forge, lessonId, forge.folder);
  });
  forge.command('forge.rewordLesson', async (argument) => {
    const lessonId = await pickLesson(argument, 'rewordable', 'reword');
    if (lessonId) await rewordLesson(forge, lessonId, forge.folder);
  });
  forge.command('forge.takeBackConfirmation', async (argument) => {
    const lessonId = await pickLesson(argument, 'confirmed', 'take back');
    if (lessonId) await takeBackConfirmation(forge, lessonId, forge.folder);
  });
  forge.command('forge.resolveLesson', async (argument) => {
    const lessonId = await pickLesson(argument, 'open', 'resolve');
    const prompt = 'What resolved it? You can leave this empty. It reopens if the mistake happens again.';
    const reason = lessonId && (await askText({ title: 'Resolve Landmine', prompt }));
    if (lessonId && reason !== undefined)
      await forge.change('decideOnLesson', { lessonId, decision: 'resolved', reason: reason || undefined });
  });
  forge.command('forge.dismissLesson', async (argument) => {
    const lessonId = await pickLesson(argument, 'open', 'dismiss');
    if (lessonId) await forge.change('decideOnLesson', { lessonId, decision: 'dismissed' });
  });
  forge.command('forge.reopenLesson', async (argument) => {
    const lessonId = await pickLesson(argument, 'closed', 'reopen');
    if (lessonId) await forge.change('decideOnLesson', { lessonId, decision: 'active' });
  });
  forge.command('forge.openLandminesFile', async () => {
    await vscode.window.showTextDocument(vscode.Uri.file(await forge.change('landmineFilePath')));
  });
}
