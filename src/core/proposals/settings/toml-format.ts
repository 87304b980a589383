import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { ForgeError, isTable, parseToml, statementsOf, tryParseToml, type Table } from '../../base';
import { SERVER_NAME, type SettingsFormat } from './format';

const SERVERS = 'mcp_servers';

/** Codex's settings. Codex adds tables of its own below a server's, and cannot start if they outlive the server. */
export const TOML_MCP: SettingsFormat = {
  blank: '',
  read(text, file) {
    const server = ownServer(parseToml(text, file));
    return server === undefined ? undefined : structuredClone(isTable(server) ? server : {});
  },
  append(text, file, entry) {
    parseToml(text, file);
    const gap = text && (text.endsWith('\n') ? '\n' : '\n\n');
    const added = `${text}${gap}${stringify({ [SERVERS]: { [SERVER_NAME]: entry } }).trimEnd()}\n`;
    if (tryParseToml(added)) return added;
    throw new ForgeError('refused', `${file} sets ${SERVERS} inline, so no table can be added to it.`);
  },
  remove(text, file) {
    const others = withoutServer(parseToml(text, file));
    const kept: string[] = [];
    let header = '';
    let follows = false;
    for (const statement of statementsOf(text)) {
      const isHeader = statement.trimStart().startsWith('[');
      if (isHeader) header = statement;
      // Read below its header, a statement shows what it sets, however its keys are spelled.
      const context = isHeader ? '' : header;
      const isOwn = !/^\s*(?:#|$)/.test(statement) && ownServer(tryParseToml(context + statement)) !== undefined;
      const rest = isOwn ? withoutMember(context, statement) : statement;
      if (rest === undefined) {
        // The blank lines that set Forge's tables apart go with them.
        while ((isHeader || follows) && kept.at(-1)?.trim() === '') kept.pop();
      } else if (rest.trim() || !follows || kept.length > 0) kept.push(rest);
      if (statement.trim()) follows = rest === undefined;
    }
    const result = kept.join('');
    const table = tryParseToml(result);
    if (table && ownServer(table) === undefined && isDeepStrictEqual(withoutServer(table), others)) return result;
    const remedy = `Delete all that is under ${SERVERS}.${SERVER_NAME} there by hand.`;
    throw new ForgeError('refused', `Forge's entry cannot be told apart from the rest of ${file}. ${remedy}`);
  },
};

/** `mcp_servers = { … }` without Forge's members. Undefined for any other statement, which is Forge's alone. */
function withoutMember(context: string, statement: string): string | undefined {
  if (context !== '' || !/^[^.=]*=\s*\{/.test(statement)) return undefined;
  const table = tryParseToml(statement);
  if (ownServer(table) === undefined) return statement;
  // The parser gives no positions, so each stretch from the key to a comma or brace is tried until one changes nothing else.
  for (const key of statement.matchAll(new RegExp(`(,\\s*)?["']?${SERVER_NAME}`, 'g'))) {
    for (const end of statement.slice(key.index + key[0].length).matchAll(/,[ \t]*|\s*\}/g)) {
      const ownComma = key[1] === undefined && end[0].startsWith(',') ? end[0].length : 0;
      const rest = statement.slice(0, key.index) + statement.slice(key.index + key[0].length + end.index + ownComma);
      const left = tryParseToml(rest);
      if (left && isDeepStrictEqual(withoutServer(left), withoutServer(table))) return withoutMember(context, rest);
    }
  }
  return statement;
}

function ownServer(settings: Table | undefined): unknown {
  const servers = settings?.[SERVERS];
  return isTable(servers) ? servers[SERVER_NAME] : undefined;
}

function withoutServer(settings: Table = {}): Table {
  const servers = settings[SERVERS] ?? {};
  return { ...settings, [SERVERS]: isTable(servers) ? { ...servers, [SERVER_NAME]: undefined } : servers };
}
