import * as z from 'zod';
import { Text, parseHeaded } from '../../../base';
import type { SkillWorthy } from '../../../reflect';
import type { Project } from '../../../store';
import { readProposals } from '../../records';

export const NEW_SKILLS = 'forge/skill-proposals';
export const EXTENSIONS = 'forge/mutation-proposals';

type Standing = Pick<SkillWorthy, 'status' | 'path'>;

const Header = z.object({ pattern: Text.optional(), proposal: Text.optional() });

/** For each pattern that led to a proposal, where that now stands in review. */
export function extractionStatuses(project: Project): Map<string, Standing> {
  const { store } = project;
  const links = [NEW_SKILLS, EXTENSIONS]
    .flatMap((folder) => store.list(folder, '.md'))
    .flatMap((path) => {
      const read = (): z.infer<typeof Header> | undefined => {
        // A mutation analysis shares the folder, and has no front matter.
        const text = store.readText(path) ?? '';
        return text.startsWith('---') ? parseHeaded(text, Header, store.path(path)).header : undefined;
      };
      const { pattern, proposal } = store.tolerate(path, read) ?? {};
      return pattern && proposal ? { pattern, proposal, path } : [];
    });
  const proposals = links.length > 0 ? readProposals(project) : [];
  return new Map<string, Standing>(
    links.map(({ pattern, proposal, path }) => {
      const status = proposals.find(({ id }) => id === proposal)?.status;
      if (status === 'pending') return [pattern, { status: 'proposed', path }];
      return [pattern, { status: status === 'applied' ? 'accepted' : status === 'rejected' ? 'rejected' : 'none' }];
    }),
  );
}
