import { posix } from 'node:path';
import * as z from 'zod';

const Names = z.record(z.string(), z.unknown()).optional();
const JsonManifest = z.object({
  dependencies: Names,
  devDependencies: Names,
  optionalDependencies: Names,
  peerDependencies: Names,
  require: Names,
  'require-dev': Names,
});

const READERS: [name: RegExp, read: (text: string) => string[] | undefined][] = [
  [/^(?:package|composer)\.json$/, fromJson],
  [
    /^(?:.*[-_])?requirements(?:[-_.].*)?\.(?:txt|in)$/,
    (text) => pythonNames(text.split('\n').filter((line) => !/^\s*(?:-|\w+(?:\+\w+)?:)/.test(line))),
  ],
  [/^(?:pyproject\.toml|Cargo\.toml|Pipfile)$/, fromToml],
  [/^go\.mod$/, (text) => captures(text.replace(/^.*\/\/ indirect\s*$/gm, ''), /^(?:require)?[ \t]+([\w.~/-]+) v\d/gm)],
  [/^Gemfile$/, (text) => captures(text, /^[ \t]*gem[ (]+["']([\w.-]+)/gm)],
  [/^pom\.xml$/, (text) => captures(text, /<dependency>(?:(?!<\/dependency>)[\s\S]){0,400}?<artifactId>([\w.-]+)/g)],
  [
    /^build\.gradle(?:\.kts)?$/,
    (text) => captures(text, /^[ \t]*\w*(?:implementation|api|only|processor)[ (]+["']([\w.-]+:[\w.-]+)/gim),
  ],
  [/\.(?:cs|fs|vb)proj$/, (text) => captures(text, /<PackageReference\s+Include="([\w.-]+)"/g)],
];

export function isManifest(path: string): boolean {
  return readerOf(path) !== undefined;
}

/** The packages that a manifest depends on. Undefined when it cannot be read, which is not the same as none. */
export function dependenciesIn(path: string, text: string): string[] | undefined {
  return readerOf(path)?.(text.replace(/^\ufeff/, ''));
}

function readerOf(path: string): ((text: string) => string[] | undefined) | undefined {
  const name = posix.basename(path);
  return READERS.find(([pattern]) => pattern.test(name))?.[1];
}

function fromJson(text: string): string[] | undefined {
  try {
    return Object.values(JsonManifest.parse(JSON.parse(text))).flatMap((names) => Object.keys(names ?? {}));
  } catch {
    return undefined;
  }
}

/** Reads the two forms that these files use: a table with a key for each package, and an array of requirements. */
function fromToml(text: string): string[] {
  const tables = `[]\n${text.replace(/(?:^|[ \t])#.*$/gm, '')}`.split(/^(?=\[[^\n,]*\][ \t\r]*$)/m);
  return tables.flatMap((table) => {
    const header = /^\[([^\n]*)\]/.exec(table)?.[1] ?? '';
    const single = /dependencies\.([\w-]+)$/.exec(header)?.[1];
    if (single) return [single];
    const isGroups = /optional-dependencies$|^dependency-groups$/.test(header);
    if (!isGroups && /dependencies$|^(?:dev-)?packages$/.test(header))
      return captures(table, /^"?([\w-]+)"?(?:\.\w+)?[ \t]*=/gm);
    const arrays = isGroups
      ? [table]
      : captures(table, /^(?:dev-)?dependencies[ \t]*=[ \t]*\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)/gm);
    return pythonNames(
      arrays.flatMap((array) =>
        [...array.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map((match) => match[1] ?? match[2] ?? ''),
      ),
    );
  });
}

/** Python treats case, hyphens, dots and underscores in a name as the same. */
function pythonNames(requirements: string[]): string[] {
  return requirements.flatMap(
    (line) => /^\s*([a-z\d][\w.-]*)/i.exec(line)?.[1]?.toLowerCase().replace(/[._]/g, '-') ?? [],
  );
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, captured = '']) => captured);
}
