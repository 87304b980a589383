import { readProposals, saveProposal } from '../../formats';
import { remaskDigests } from '../../observe';
import { OwnedFiles, REDACTED, patternOfKnown, type Project } from '../../store';
import { OWN_FILES, type FileRule, type StoredFile } from '../forget/rules';
import { removePartials, sweep } from '../forget/sweep';
import { reflectedIds } from '../reflections/episodes';
import { rewordThemes } from '../reflections/themes';

/** What a scan writes anew or has just masked, and the copies of a project's files, which Undo needs as they were. */
const NOT_SWEPT = /^(?:cache|conversations|cartographer|archive|\.forge|proposals|imported)\/|^forge\/patterns\./;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

/**
 * Takes the secrets that an earlier version missed out of the digests, and out of what Forge wrote from them.
 * It can be cut short and repeated. The caller holds the scan lock, and learns again afterwards.
 */
export async function remask(project: Project): Promise<void> {
  const digests = remaskDigests(project.store);
  const known = patternOfKnown(digests.secrets);
  if (known) {
    const mask = (text: string): string => text.replace(known, REDACTED);
    await removePartials(project);
    await project.store.withLock(() => {
      maskOwnFiles(project, mask);
      maskProposals(project, mask);
    });
    await rewordThemes(project, mask);
  }
  digests.save();
}

function maskOwnFiles(project: Project, mask: (text: string) => string): void {
  const masked = ({ name, text }: StoredFile): string => (/\.jsonl?$/.test(name) ? inJson(text, mask) : mask(text));
  const pages = new Set([...reflectedIds(project)].flatMap((id) => new OwnedFiles(project.store, id).names));
  const rows: FileRule[] = [
    // A file that Forget would delete whole holds nothing of a person's.
    ...OWN_FILES.map(({ names, rule }): FileRule => ({
      names,
      rule: (file, known) => (rule(file, known) === null ? masked(file) : undefined),
    })),
    {
      names: /\.(?:md|jsonl?)$/,
      rule: (file) => (pages.has(file.name) || /^_logs\/ep-[\da-f]{12}\//.test(file.name) ? masked(file) : undefined),
    },
  ];
  sweep(project, rows, (file) => !NOT_SWEPT.test(file.name) && masked(file) !== file.text);
}

/** What was approved stays as it is in the project's file, or it could not be undone. */
function maskProposals(project: Project, mask: (text: string) => string): void {
  for (const proposal of readProposals(project)) {
    const masked = JSON.parse(inJson(JSON.stringify(proposal), mask)) as typeof proposal;
    const { changes, rule } = proposal.status === 'applied' ? proposal : masked;
    saveProposal(project, { ...masked, changes, rule });
  }
}

function inJson(json: string, change: (text: string) => string): string {
  return json.replace(JSON_STRING, (written) => {
    try {
      const text = JSON.parse(written) as string;
      return change(text) === text ? written : JSON.stringify(change(text));
    } catch {
      // In a line that was cut short, quotes no longer pair up.
      return change(written);
    }
  });
}
