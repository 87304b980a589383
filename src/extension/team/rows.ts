import { posix } from 'node:path';
import { SHARED_FOLDER, pathWithin, type Project } from '../../core/app';
import type { Row } from '../shell/row';

/** A row for each of the team's files that reading the lessons had to skip. A click opens it at the fault. */
export function malformedRows({ root, store }: Project): Row[] {
  return store.problems.flatMap(({ file, line = 1, message }) => {
    const path = pathWithin(root, file);
    if (!path?.startsWith(SHARED_FOLDER)) return [];
    return {
      id: `malformed ${path}`,
      subject: `file:${path}:${line}`,
      label: `${posix.basename(path)} is skipped`,
      description: message,
      tooltip: `${path}:${line}: ${message}`,
      icon: 'error',
      color: 'list.errorForeground',
      command: 'forge.openEvidence',
    };
  });
}
