import { join } from 'node:path';
import type { CheckProblem } from '../../base';
import { LONGEST_ADVICE } from '../../brief';
import { holdsSecret, readShared, withShared } from '../../learn';
import type { Project } from '../../store';

/** Audits the team's lesson files. One that cannot be read is left in the store's problems. */
export function checkShared(project: Project): CheckProblem[] {
  const files = readShared(project);
  const problem = (level: CheckProblem['level'], code: string, path = '', message = ''): CheckProblem[] => [
    { level, code, file: join(project.root, path), message },
  ];
  return [
    ...files.flatMap(({ title, rule, shared }) => {
      const [path] = shared.files;
      if (holdsSecret(`${title}\n${rule}`))
        return problem(
          'error',
          'shared-secret',
          path,
          'it holds a credential, so no agent is told it. Name a variable instead',
        );
      const message = `hooks tell only about its first ${LONGEST_ADVICE} characters, and where to read the rest`;
      return rule.length > LONGEST_ADVICE ? problem('warning', 'shared-long', path, message) : [];
    }),
    ...withShared([], files).flatMap(({ shared }) => {
      const [first, ...copies] = shared?.files ?? [];
      const message = `it is the same lesson as ${first}, whose words agents are told. Delete one of the two`;
      return copies.flatMap((path) => problem('warning', 'shared-twice', path, message));
    }),
  ];
}
