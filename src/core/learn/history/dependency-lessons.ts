import { groupBy, inlineCode, unique, type Work } from '../../base';
import { filesMatching, readBlobs, type Commit } from '../../observe';
import type { Project } from '../../store';
import type { Lesson } from '../lesson';
import type { Dropped } from './dependencies';
import { because, gitLesson, identityOf, phrase, quoteSubject, shortId } from './git-lesson';
import { isBookkeeping, isProse } from './kinds';
import { pathsOf, type History } from './lines';
import { dependenciesIn, isManifest } from './manifests';
import type { Present } from './present';
import { givesNoVerdict, isVague, namePattern, removalReason } from './reasons';

/** As much as a silent undo, since nobody called it a revert either. */
const WEIGHT = 1.2;

/** One landmine for each commit that dropped dependencies, about those that the project still does without. */
export async function dependencyLessons(
  project: Project,
  history: History,
  dropped: readonly Dropped[],
  { locate, filesFor }: Present,
  work: Work,
): Promise<Lesson[]> {
  const commits = groupBy(dropped, ({ removedBy }) => removedBy);
  const manifests = new Map(
    [...commits.keys()].map((commit) => [commit, filesFor(commit).filter(({ path }) => isManifest(path))]),
  );
  const pathOf = new Map([...manifests.values()].flat().map(({ path, blob }) => [blob, path]));
  const listed = await readBlobs(
    project,
    [...pathOf.keys()],
    (text, id) => dependenciesIn(pathOf.get(id) ?? '', text),
    work,
  );

  const lessons: Lesson[] = [];
  for (const [commit, all] of commits) {
    const listing = (name = ''): string | undefined =>
      manifests.get(commit)?.find(({ blob }) => listed.get(blob)?.includes(name))?.path;
    const absent = all.filter(({ name, addedAgainBy }) => !addedAgainBy && !listing(name));
    const group = absent.length > 0 ? absent : all;
    const [[original], [first]] = [all, group];
    if (!original || !first) continue;
    const paths = group.flatMap(({ path }) => locate(path, commit)?.path ?? []);
    const [again, user] = [first.addedAgainBy, listing(first.name)];
    const resolvedBecause = [
      again && `It was added again in ${shortId(again)}.`,
      user && `${inlineCode(user)} lists it today.`,
      paths.length === 0 && 'Its files have since been deleted.',
    ].find((each) => typeof each === 'string');

    // What is said of one dependency says nothing of another that left with it.
    const explained = group.filter(({ name }) => removalReason(commit, name) || statedSuccessor(commit, name));
    const names = unique((explained.length > 0 ? explained : group).map(({ name }) => name));
    const reason = names.map((name) => removalReason(commit, name)).find(Boolean) ?? '';
    const stated = names.map((name) => statedSuccessor(commit, name)).find(Boolean);
    const isSwap =
      all.every(({ name }) => name === first.name) &&
      listing(first.newcomer) &&
      (await tookItsPlace(project, history, first, work));
    const named = stated?.replaceAll('`', '').split(' ')[0];
    const heirName = [named, named?.toLowerCase(), isSwap ? first.newcomer : undefined].find(listing);
    const heir = heirName && inlineCode(heirName);
    // A successor that came as a package, and is no heir, has gone too.
    const successor =
      stated && !heir && !(first.newcomer && stated.includes(first.newcomer)) ? quoteSubject(stated) : undefined;
    let doubt: string | undefined;
    if (!heir && !successor && isVague(reason)) doubt = 'No commit says what was wrong with it, or what replaced it.';
    else if (givesNoVerdict(`${commit.subject} ${heir || successor ? '' : reason}`))
      doubt = 'It may only have been put off, or no longer needed.';
    else if (!resolvedBecause) {
      const tip = history.layout.tips[commit.tip]?.hash ?? commit.hash;
      const importer = (await filesMatching(project, tip, usePattern(names), work)).find(isCode);
      doubt = importer && `${inlineCode(importer)} may still use it.`;
    }

    const [them, were] = [names.map(inlineCode).join(' and '), names.length > 1 ? 'were' : 'was'];
    const fate = successor ? `replaced with ${successor}` : 'tried and removed';
    const advice = heir
      ? `Use ${heir} instead of ${them}`
      : `Do not add ${them} as a dependency${doubt ? ' without asking' : ''}`;
    lessons.push(
      gitLesson({
        identity: identityOf(`dependency ${original.name}`, original.addedBy),
        title: `${them} ${were} ${heir ? `replaced with ${heir}` : 'tried and removed'}`,
        rule: `${advice}. ${heir ? them : names.length > 1 ? 'They' : 'It'} ${were} ${fate} in ${shortId(commit)}${because(reason)}`,
        doubt,
        failing: `Add the dependency ${names.join(', ')}`,
        error: reason || null,
        fix: heir || successor ? `Use ${heir ?? successor}` : null,
        paths: paths.length > 0 ? paths : [first.path],
        setbacks: [commit],
        cited: [
          ...group.map(({ addedBy }): [string, Commit] => ['Added', addedBy]),
          ['Removed', commit],
          ...(again ? [['Added again', again] satisfies [string, Commit]] : []),
        ],
        weight: WEIGHT,
        resolvedBecause,
        cameBack: again || user ? true : undefined,
      }),
    );
  }
  // One that left a workspace's manifests in several commits is told of once, by a sure lesson if there is one.
  const open = lessons.filter(({ status }) => status === 'active');
  return lessons.map((lesson) => {
    const same = open.filter(({ failing }) => failing === lesson.failing);
    const isRepeat = same.includes(lesson) && lesson !== (same.find(({ doubt }) => !doubt) ?? same[0]);
    return isRepeat ? { ...lesson, status: 'resolved', statusReason: 'Another lesson tells of it.' } : lesson;
  });
}

/** The rest of a subject such as "Replace moment with our own date helpers". */
function statedSuccessor({ subject }: Commit, name: string): string | undefined {
  const old = String.raw`\W?${namePattern(name)}\W?`;
  const forms = String.raw`(?:replace[sd]? ${old} (?:with|by)|swap ${old} (?:for|with)|from ${old} to|${old} in favou?r of) (.+?)(?:[,;(]| and | to | for | in |$)|\buse (.+) instead of ${old}(?: |$)`;
  const match = new RegExp(forms, 'i').exec(phrase(subject) ?? '');
  return (match?.[1] ?? match?.[2])?.trim();
}

/** Two dependencies can come and go in one commit by chance, so the code must tie them together. */
async function tookItsPlace(
  project: Project,
  history: History,
  { name, newcomer = '', removedBy }: Dropped,
  work: Work,
): Promise<boolean> {
  if (pathsOf(history, removedBy).every(isManifest)) return true;
  const files = history.changes.get(removedBy.hash)?.filter(({ path }) => isCode(path) && !isManifest(path)) ?? [];
  const patterns = [name, newcomer].map((each) => new RegExp(usePattern([each]), 'im'));
  const blobs = files.flatMap(({ before, after }) => [before, after]);
  const used = await readBlobs(project, blobs, (text) => patterns.map((pattern) => pattern.test(text)).join(), work);
  return files.some(({ before, after }) => used.get(before) === 'true,false' && used.get(after) === 'false,true');
}

/** An import, or an entry in a list of packages that Forge has no reader for. */
function usePattern(names: string[]): string {
  return `(^[ -]*|["']|(import|from|use|using) +)(${names.map(namePattern).join('|')})([^a-z0-9_-]|$)`;
}

function isCode(path: string): boolean {
  return !isBookkeeping(path) && !isProse(path);
}
