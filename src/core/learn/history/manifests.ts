import { posix } from 'node:path';
import * as z from 'zod';
import { isTable, tryParseToml, type Table } from '../../base';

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

function fromToml(text: string): string[] | undefined {
  const table = tryParseToml(text);
  return table && packagesIn(table, true);
}

/** These files use two forms, at any depth: a table with a key for each package, and a list of requirements. */
function packagesIn(table: Table, isTop = false): string[] {
  return Object.entries(table).flatMap(([key, value]) => {
    if (Array.isArray(value))
      return /^(?:dev-)?dependencies$/.test(key)
        ? requirementsIn(value)
        : value.filter(isTable).flatMap((each) => packagesIn(each));
    if (!isTable(value)) return [];
    if (/^optional-dependencies$|^dependency-groups$/.test(key)) return requirementsIn(Object.values(value).flat());
    return /dependencies$/.test(key) || (/^(?:dev-)?packages$/.test(key) && isTop)
      ? Object.keys(value)
      : packagesIn(value);
  });
}

/** A list may also hold tables, such as `{ include-group = "test" }`, which name no package. */
function requirementsIn(list: unknown[]): string[] {
  return pythonNames(list.filter((each) => typeof each === 'string'));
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
