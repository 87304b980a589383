import { NAME, pattern, type Cases, type Kind } from './kind';

const TRAPS: Record<string, [problem: string, advice: string]> = {
  backslash: [
    'Git Bash drops the backslashes of an unquoted Windows path',
    'Write Windows paths with forward slashes (`C:/…` or `/c/…`), or quote them',
  ],
  nul: [
    '`>nul` in Git Bash creates a file named `nul`, which breaks `git add`',
    'Redirect to `/dev/null` in Git Bash, never to `nul`',
  ],
  tmp: [
    "`/tmp` of Git Bash does not exist for Windows programs such as `node`, or for the agent's file tools",
    'Pass temporary files by a Windows path, from `cygpath -w` or `$TEMP`',
  ],
  conversion: [
    'Git Bash turns arguments that start with `/` into Windows paths',
    'Set `MSYS_NO_PATHCONV=1` for a command whose arguments start with `/`',
  ],
  encoding: [
    "Python's default encoding on Windows fails on other characters (`charmap` codec)",
    "Set `PYTHONUTF8=1`, or open files with `encoding='utf-8'`",
  ],
  policy: [
    "PowerShell's execution policy refuses `.ps1` launchers",
    'Call the `.cmd` launcher, such as `npm.cmd`, in PowerShell',
  ],
};

/** Habits from Unix that fail on Windows, and the reverse. */
export const windows: Kind = {
  name: 'windows',
  fault: 'call',
  scope: 'machine',
  isInWords: true,
  isPlain: true,
  patterns: [
    [/(?:invalid path|indexing|index file|error:) '?(?:\S*\/)?nul\b/i, 'nul'],
    [/(?:ENOENT|No such file|does not exist).*\b[A-Z]:\\+tmp\\/, 'tmp'],
    [
      /(?:not|no such|invalid).*[A-Z]:\/Program Files\/Git\/(?!usr|bin|mingw)|Program Files\/Git\/.*no such/i,
      'conversion',
    ],
    [/'(?:charmap|gbk|cp9\d\d)' codec can't/, 'encoding'],
    [/running scripts is disabled on this system|PSSecurityException/, 'policy'],
    [pattern`(?<!\w)(?=\W?[A-Z]:[\w.])${NAME}:? .*(?:no such|not found)`, 'backslash'],
  ],
  sees: ({ action, input }, [first = '']) =>
    action === 'read' && input.startsWith('/tmp/') && /does not exist.*\b[A-Z]:\\/.test(first) && { noun: 'tmp' },
  read: ({ call, noun = '' }) =>
    noun === 'backslash' && !call.input.includes(':\\') ? undefined : { key: noun, name: undefined },
  problem: ({ noun }) => TRAPS[noun]?.[0] ?? '',
  advice: ({ noun }) => TRAPS[noun]?.[1],
};

export const cases: Cases = [
  [String.raw`ls D:\shop\web`, "ls: cannot access 'D:shopweb': No such file or directory", 'windows:backslash'],
  ['git add .', 'error: short read while indexing nul', 'windows:nul'],
  ['node a.js /tmp/a', String.raw`Error: ENOENT: no such file or directory, open 'D:\tmp\a'`, 'windows:tmp'],
  ['python a.py', "UnicodeEncodeError: 'charmap' codec can't encode character", 'windows:encoding'],
];
