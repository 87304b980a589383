import { isEditable, isGiven, kindOfTarget, locateTarget, refusedTarget } from '../guidance';
import type { ProposalDraft } from './proposal';

/** Prose by its extension, or a file without one. */
const DOCUMENT = /\.(?:mdc?|mdx|markdown|txt|rst)$|(?:^|\/)\.?[^./]+$/i;

const OWN_SKILL = /^\.\w+\/skills\/forge\/SKILL\.md$/;

/** The path that is really written, once links are followed. Throws unless a proposal of this category may write the path. */
export function allowedTarget(root: string, path: string, category: ProposalDraft['category'], isUndo = false): string {
  // A page's change can be undone after the import that made it an instruction file has gone.
  const isPage = kindOfTarget(`${path}/AGENTS.md`) === 'instructions' && isEditable(path);
  const kind = kindOfTarget(path) ?? (isPage && (isUndo || isGiven(root, path)) ? 'instructions' : undefined);
  if (category === 'connection' && kind !== 'settings' && !OWN_SKILL.test(path))
    throw refusedTarget(path, "it is not an agent's local settings file");
  if (category !== 'connection' && (kind === undefined || kind === 'settings')) {
    throw refusedTarget(
      path,
      "it is outside the project's instruction files, its shared lessons and its skill and persona folders",
    );
  }
  const real = locateTarget(root, path);
  // The name of a page must not be a way to write code or settings.
  const isDisguised =
    (isEditable(path) && !DOCUMENT.test(real)) || (kindOfTarget(real) === 'settings' && kind !== 'settings');
  if (isDisguised) throw refusedTarget(path, `it is a link to ${real}, which is another kind of file`);
  return real;
}
