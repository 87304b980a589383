/** One word for a POSIX shell, which is also what Claude Code runs hooks with on Windows. */
export function shellWord(path: string): string {
  const portable = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  return /^[\w/.:@+-]+$/.test(portable) ? portable : `'${portable.replaceAll("'", String.raw`'\''`)}'`;
}
