import type { Project } from '../project/project';
import type { Finding } from '../store/errors';
import { readProposals } from './records';

export function checkProposals(project: Project): Finding[] {
  readProposals(project);
  return [];
}
