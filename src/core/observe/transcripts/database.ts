// Some agents keep all their conversations in one SQLite file.
import { ForgeError, MalformedFile, describeCause } from '../../base';
import type { Agent } from './conversation';

/** One conversation in such a file. */
export interface Stored {
  agent: Agent;
  database: string;
  id: string;
}

type Row = Record<string, unknown>;

export interface Database {
  all(sql: string, ...values: string[]): Row[];
  close(): void;
}

/** The part of `node:sqlite` that is used. Node 20, whose types Forge is built with, has none. */
interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: true },
  ) => { exec(sql: string): void; prepare(sql: string): { all(...values: string[]): Row[] }; close(): void };
}

/** How long to wait while the agent recovers or checkpoints its log. */
const BUSY_MS = 2000;

/** Opens a database for reading. Until it is closed, it shows one moment's content, whatever the agent writes. */
export function openDatabase(file: string): Database {
  const sqlite = loadSqlite();
  if (!sqlite) {
    const message = `it is an SQLite database, and this runtime (Node ${process.versions.node}) has no SQLite. Run "forge-reflect scan" with Node 22.13 or later`;
    throw new MalformedFile({ file, message });
  }
  const attempt = <T>(ask: () => T): T => {
    try {
      return ask();
    } catch (error) {
      const cause = describeCause(error);
      const what = /^no such (?:table|column)/.test(cause) ? 'has tables that Forge does not know' : 'cannot be read';
      throw new ForgeError('failed', `the database ${what} (${cause})`, { cause: error });
    }
  };
  const database = attempt(() => new sqlite.DatabaseSync(file, { readOnly: true }));
  const statements = new Map<string, ReturnType<typeof database.prepare>>();
  return {
    all: (sql, ...values) =>
      attempt(() => {
        if (statements.size === 0) database.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA query_only = ON; BEGIN`);
        const statement = statements.get(sql) ?? database.prepare(sql);
        statements.set(sql, statement);
        return statement.all(...values);
      }),
    close: () => database.close(),
  };
}

/** Node 22 warns, as it loads the module, that it is experimental. That is nothing a user can act on. */
function loadSqlite(): Sqlite | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => undefined;
  try {
    return process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;
  } catch {
    // An editor's runtime may list the module and be built without it.
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}
