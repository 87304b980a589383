// Findings as GitHub Actions' workflow commands, which put each on its line of a pull request.
import { resolve } from 'node:path';
import { Option } from 'commander';
import { describeProblem, pathWithin, type CheckProblem } from '../core/app';

export function annotateOption(): Option {
  return new Option('--annotate', 'print the findings as annotations for GitHub Actions');
}

/** One line. A file outside the project, such as the store's, has no place in a pull request. */
export function annotation({ level, code, file, line, message }: CheckProblem, root: string): string {
  const path = pathWithin(root, resolve(root, file)) || undefined;
  const properties = Object.entries({ file: path, line: path && line, title: `Forge: ${code}` })
    .flatMap(([name, value]) => (value ? `${name}=${escaped(String(value), /[%\r\n:,]/g)}` : []))
    .join(',');
  // The job's log shows only the message, and GitHub draws only the first few annotations of a step.
  return `::${level} ${properties}::${escaped(describeProblem({ file: path ?? file, line, message }), /[%\r\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
