import { join, resolve } from 'node:path';
import { listFolder } from '../../../base';
import type { Database } from '../database';
import { fieldsOf, stringOf, textOf, type DatabaseFormat, type Fields } from './reader';

const NAME = /^opencode(?:-[\w.-]+)?\.db$/;

/** Rows change in place without their session's time changing. None of this reads a row's text. */
const totalsOf = (table: string): string =>
  `SELECT count(*) AS rows, total(time_updated) AS times, total(octet_length(data)) AS size FROM ${table} WHERE session_id = ?`;

export const opencodeDatabase: DatabaseFormat = {
  name: NAME,

  find({ env, userHome }) {
    const folder = join(env.XDG_DATA_HOME || join(userHome, '.local', 'share'), 'opencode');
    const usual = listFolder(folder).flatMap(({ name }) => (NAME.test(name) ? join(folder, name) : []));
    return env.OPENCODE_DB ? [resolve(folder, env.OPENCODE_DB), ...usual] : usual;
  },

  list: (database, isWanted) =>
    database
      .all('SELECT id, directory, time_updated FROM session ORDER BY id')
      .filter(({ directory }) => isWanted(textOf(directory)))
      .map(({ id, time_updated: updated }) => {
        const totals = ['message', 'part'].flatMap((table) => database.all(totalsOf(table), textOf(id)));
        const size = totals.reduce((bytes, each) => bytes + Number(each.size), 0);
        return { id: textOf(id), size, stamp: [updated, ...totals.flatMap(Object.values)].join(' ') };
      }),

  /** Gives what `opencode export` would, a message at a time. */
  *records(database, id) {
    const [session] = database.all('SELECT * FROM session WHERE id = ?', id);
    if (!session) return;
    const { directory, title, parent_id: parentID, permission } = session;
    const info = { id, directory, title, parentID, permission: fieldsOf(`{"rules":${stringOf(permission)}}`).rules };
    const rows = database.all('SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id', id);
    for (const row of rows) yield { info, messages: [messageOf(database, textOf(row.id))] };
    if (rows.length === 0) yield { info, messages: [], newer: newerMessages(database, id) };
  },
};

function messageOf(database: Database, id: string): Fields {
  const parsed = (sql: string): Fields[] => database.all(sql, id).map(({ data }) => fieldsOf(data));
  return {
    info: parsed('SELECT data FROM message WHERE id = ?')[0],
    parts: parsed('SELECT data FROM part WHERE message_id = ? ORDER BY id'),
  };
}

/** OpenCode is moving messages to this table, in a form that Forge does not read. A few show that there are some. */
function newerMessages(database: Database, id: string): Fields[] {
  if (database.all("SELECT name FROM sqlite_master WHERE name = 'session_message'").length === 0) return [];
  return database
    .all('SELECT data FROM session_message WHERE session_id = ? LIMIT 20', id)
    .map(({ data }) => fieldsOf(data));
}
