import { remember, unique } from '../../base';
import { listCheckout, type Listing } from '../files/listing';
import { kindOfTarget } from '../files/targets';
import type { Worktree } from '../files/worktree';
import { importsOf } from './files';
import { filesNearRoot, isOwnGuidance, readEach, type Guidance } from './guidance';
import { isTold } from './told';

export interface Surveyed extends Guidance {
  /** Agents load it unasked. The others are skills, slash commands and agent definitions, which may come from elsewhere. */
  isStanding: boolean;
  /** The file that loads it with `@`, if one does. */
  importer?: string;
}

/** What agents are given, and the checkout that it speaks of. */
export interface Survey {
  tree: Worktree;
  listing: Listing;
  files: Surveyed[];
  /** The other pages in skills' folders. They are full of templates, so only a mistake that agents made is looked for there. */
  companions(): Surveyed[];
}

/** What lies here was written for another project, or for a test. */
const FOR_OTHERS =
  /(?:^|\/)(?:_*fixtures?_*|testdata|test[-_]?(?:data|projects?)|templates?|assets|scaffolds?|stubs|vendor|third[-_]party|node_modules)\//i;
const MISSPELT_SKILL = /^\.\w+\/skills\/[^/]+\/skill\.md$/i;
const RULES = /(?:^|\/)\.\w*rules(?:$|\/)|\/(?:rules[\w-]*|steering|instructions)\/|\/guidelines\.md$/;

export async function surveyGuidance(tree: Worktree): Promise<Survey> {
  const listing = await listCheckout(tree);
  const near = unique([...filesNearRoot(tree), ...listing.files]);
  const paths = near.filter(
    (path) =>
      (isTold(path) || isOwnGuidance(path) || MISSPELT_SKILL.test(path)) &&
      !FOR_OTHERS.test(path) &&
      !path.startsWith('.github/workflows/'),
  );
  const files: Surveyed[] = readEach(tree.root, paths, tree.report).map((file) => ({
    ...file,
    isStanding:
      kindOfTarget(file.path) === 'instructions' || (RULES.test(file.path) && kindOfTarget(file.path) !== 'skill'),
  }));
  // An array's loop also visits what is added during it, which follows imports of imports.
  for (const { path, text, isStanding } of files) {
    for (const imported of isStanding ? importsOf(path, text).filter((each) => each.endsWith('.md')) : []) {
      const known = files.find((file) => file.path === imported);
      if (known) known.importer = path;
      else if (!paths.includes(imported))
        files.push(
          ...readEach(tree.root, [imported], tree.report).map((file) => ({ ...file, isStanding, importer: path })),
        );
    }
  }
  const isCompanion = (path: string): boolean =>
    kindOfTarget(path) === 'skill' &&
    path.endsWith('.md') &&
    !FOR_OTHERS.test(path) &&
    !files.some((file) => file.path === path);
  const companions = remember(() =>
    readEach(tree.root, near.filter(isCompanion)).map((file) => ({ ...file, isStanding: false })),
  );
  return { tree, listing, files, companions: () => companions('') };
}
