import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { fieldsOf, ifPresent, pathWithin, stringOrEmpty, type Fields } from '../base';
import { actionOf, commandLine, type Call } from '../calls';
import type { Result } from './client';
import type { HookInput } from './input';

/** How much of each end of a long output is searched for a known failure. */
const OUTPUT_END = 15_000;

/** The call that a tool event is about, with its paths relative to the project, and the text that it adds to each file. */
export function callOf(
  { client, kind, cwd, fields }: HookInput,
  root: string,
): { call: Call; added: Map<string, string> } {
  const tool = stringOrEmpty(fields.tool_name);
  const given = fieldsOf(fields.tool_input);
  const action = actionOf(tool);
  // An agent may reach the project through a link, while the root has its links resolved.
  const realCwd = (cwd && ifPresent(() => realpathSync.native(cwd))) || root;
  const inProject = (path: string): string => {
    const full = resolve(realCwd, (cwd && isAbsolute(path) ? pathWithin(cwd, path) : undefined) ?? path);
    return pathWithin(root, full) ?? pathWithin(root, ifPresent(() => realpathSync.native(full)) ?? full) ?? path;
  };
  const command = commandLine(given.command ?? given.cmd ?? given.input ?? given.patch ?? fields.tool_input);
  const added = new Map<string, string>();
  for (const [path, text] of [...(action === 'search' ? [] : editAdditions(given)), ...patchAdditions(command)]) {
    const file = inProject(path);
    added.set(file, [added.get(file), text].filter(Boolean).join('\n'));
  }
  const paths = [...added.keys()];
  const main = action === 'shell' ? command : (paths[0] ?? stringOrEmpty(given.skill ?? given.pattern ?? given.url));
  const args = Object.entries(given).flatMap(([name, value]) =>
    /sandbox/i.test(name) ? [[name, String(value)] as const] : [],
  );
  const folder = action === 'shell' && stringOrEmpty(given.dir_path ?? given.working_directory ?? given.cwd);
  const call: Call = {
    tool,
    action,
    input: main,
    paths,
    cwd: inProject(folder || '.') || undefined,
    args: Object.fromEntries(args),
  };
  return { call: kind === 'result' ? { ...call, ...outcomeOf(client.resultOf(fields), action) } : call, added };
}

function outcomeOf({ printed, error, ...result }: Result, action: string): Partial<Call> {
  const whole = [error, action === 'shell' && printed].filter(Boolean).join('\n');
  const output = whole.length > 2 * OUTPUT_END ? `${whole.slice(0, OUTPUT_END)}\n${whole.slice(-OUTPUT_END)}` : whole;
  return { ...result, output: result.status === 'cancelled' ? '' : output };
}

/** Each file that is named, with the lines that an edit brings to it, and without those that it only keeps. */
function editAdditions(given: Fields): (readonly [string, string])[] {
  const listed = given.edits ?? given.replacements;
  const fileOf = (each: Fields): string =>
    stringOrEmpty(each.file_path ?? each.filePath ?? each.path ?? each.notebook_path);
  const edits = Array.isArray(listed) && listed.length > 0 ? listed.map(fieldsOf) : [given];
  return edits.flatMap((edit) => {
    const file = fileOf(edit) || fileOf(given);
    const kept = new Set(stringOrEmpty(edit.old_string ?? edit.oldString ?? edit.old_str).split('\n'));
    const whole = edit.content ?? edit.contents ?? edit.file_text ?? edit.new_source ?? edit.code;
    const lines = stringOrEmpty(edit.new_string ?? edit.newString ?? edit.new_str ?? whole).split('\n');
    return file ? [[file, lines.filter((line) => !kept.has(line)).join('\n')] as const] : [];
  });
}

function patchAdditions(patch: string): (readonly [string, string])[] {
  const [, ...files] = patch.split(/^\*\*\* (?:Add|Update|Delete) File: /m);
  return files.map((section) => {
    const [path = '', ...lines] = section.split(/\r?\n/);
    return [path.trim(), lines.flatMap((line) => (line.startsWith('+') ? [line.slice(1)] : [])).join('\n')];
  });
}
