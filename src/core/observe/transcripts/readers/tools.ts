import { actionOf, commandLine, type Action } from '../../../calls';
import { REDACTED, maskSecrets } from '../../../store';
import { below, isInsideProject, lineage, normalPath } from '../paths';
import type { RecordedCall } from '../recorder';
import { fieldsOf, stringOf, type Fields } from './reader';

const PATH = ['file_path', 'filePath', 'path', 'absolute_path', 'notebook_path', 'target_file'];
const FOLDER = ['workdir', 'working_directory', 'dir_path', 'directory', 'cwd'];
const MAIN = [
  'pattern',
  'glob_pattern',
  'query',
  'search_term',
  'url',
  'skill',
  'description',
  'subject',
  'command',
  'prompt',
  'message',
];
const PERSONA = ['subagent_type', 'agent_type', 'agentName', 'agent_name'];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** Describes a call from the tool's name and its arguments, which may be an object, JSON text or a bare patch. */
export function describeCall(tool: string, given: unknown): RecordedCall {
  const action = actionOf(tool);
  const input = fieldsOf(given);
  switch (action) {
    case 'shell':
      return shellCall(tool, input);
    case 'edit':
    case 'write':
      return editCall(tool, action, input, stringOf(given));
    case 'read':
      return {
        tool,
        action,
        paths: Array.isArray(input.paths) ? input.paths.map(stringOf) : [first(input, PATH)],
        args: shortArguments(input, ['offset', 'limit']),
      };
    case 'agent':
      return { tool, action, input: first(input, MAIN), args: { subagent_type: first(input, PERSONA) } };
    case 'skill':
      return { tool, action, input: first(input, ['skill', 'name', 'command'])?.replace(/^\//, '') };
    case 'search':
      return { tool, action, input: first(input, MAIN), paths: [first(input, PATH) ?? first(input, FOLDER)] };
    default:
      return {
        tool,
        action,
        input: first(input, MAIN) ?? first(input, PATH) ?? first(input, harmlessNames(input)),
        args: /mcp/i.test(tool) ? shortArguments(input) : undefined,
      };
  }
}

/** For formats that record no working directory: the deepest folder around most of the files that calls touched. */
export function workedIn(calls: RecordedCall[]): string | undefined {
  const touched = calls
    .flatMap(({ paths = [], cwd, action }) => [...(action === 'search' ? [] : paths), cwd && `${cwd}/*`])
    .flatMap((path) => (path ? normalPath(path) : []))
    .filter((path) => !isInsideProject(path) && !/\/\.(?:cursor|copilot|gemini|claude|vscode)\//.test(path));
  const middle = touched.toSorted()[touched.length >> 1] ?? '';
  const holdsMost = (folder: string): boolean =>
    touched.filter((path) => below(folder, path)).length >= touched.length * 0.8;
  return lineage(middle).slice(0, -1).findLast(holdsMost);
}

function shellCall(tool: string, input: Fields): RecordedCall {
  const command = commandLine(input.command ?? input.cmd);
  const cwd = first(input, FOLDER);
  if (/^apply_?patch\b/.test(command) && command.includes('*** Begin Patch'))
    return { ...patchCall(tool, command), cwd };
  const escalated =
    input.sandbox_permissions === 'require_escalated' ||
    input.with_escalated_permissions === true ||
    input.dangerouslyDisableSandbox === true;
  const timeout = input.timeout ?? input.timeout_ms;
  const args = {
    sandbox: escalated ? 'escalated' : undefined,
    timeout: typeof timeout === 'number' ? timeout : undefined,
    run_in_background: (input.run_in_background ?? input.isBackground ?? input.is_background) === true || undefined,
  };
  return { tool, action: 'shell', input: command, cwd, args };
}

function editCall(tool: string, action: Action, input: Fields, bare: string | undefined): RecordedCall {
  const patch = first(input, ['input', 'patch', 'patchText']) ?? bare;
  if (patch?.includes('*** Begin Patch') && !first(input, PATH)) return patchCall(tool, patch);
  const listed = input.edits ?? input.replacements;
  const edits = Array.isArray(listed) ? listed.map(fieldsOf) : [];
  const edit = edits[0] ?? input;
  return {
    tool,
    action,
    paths: [input, ...edits].map((each) => first(each, PATH)),
    args: {
      old: first(edit, ['old_string', 'oldString', 'old_str', 'oldText']),
      new: first(edit, ['new_string', 'newString', 'new_str', 'newText']),
    },
  };
}

function patchCall(tool: string, patch: string): RecordedCall {
  const paths = [...patch.matchAll(PATCHED_FILE)].map((match) => match[1]?.trim());
  if (!patch.includes('*** Update File') && !patch.includes('*** Delete File')) return { tool, action: 'write', paths };
  const lines = patch.split('\n', 80);
  const side = (mark: string): string | undefined =>
    lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : [])).join('\n') || undefined;
  return { tool, action: 'edit', paths, args: { old: side('-'), new: side('+') } };
}

/** The first few arguments that are short, which is where the cause of a refused call usually is. */
function shortArguments(input: Fields, names = harmlessNames(input)): RecordedCall['args'] {
  const short = names.flatMap((name) => {
    const value = input[name];
    const fits =
      typeof value === 'string' ? value.length <= 80 : typeof value === 'number' || typeof value === 'boolean';
    return fits && /^[a-z]\w{0,40}$/i.test(name) ? [[name, String(value)] as const] : [];
  });
  return Object.fromEntries(short.slice(0, 5));
}

/** A value may be known for a secret only by its name, as with `password`, and is then not taken at all. */
function harmlessNames(input: Fields): string[] {
  return Object.keys(input).filter((name) => !maskSecrets(`${name}=value1`).includes(REDACTED));
}

function first(input: Fields, names: string[]): string | undefined {
  for (const name of names) {
    const value = input[name];
    if (typeof value === 'string') return value;
  }
  return undefined;
}
