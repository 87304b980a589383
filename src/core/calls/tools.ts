// What agents' tools are, by their names. Transcripts and hooks both give these.
import { stringOrEmpty } from '../base';

export type Action = 'shell' | 'read' | 'edit' | 'write' | 'search' | 'skill' | 'agent' | 'web' | 'other';

/** The agents' names for their tools, in lower case without underscores. They borrow from each other freely. */
const TOOLS: Record<Exclude<Action, 'other'>, string> = {
  shell:
    'bash powershell shell shellcommand execcommand localshell container.exec runshellcommand runinterminal runterminalcmd',
  read: 'read readfile readmanyfiles view viewimage notebookread',
  edit: 'edit multiedit notebookedit applypatch replace strreplace strreplaceeditor searchreplace editfile replacestring replacestringinfile multireplacestring multireplacestringinfile inserteditintofile insertedit editnotebookfile delete deletefile',
  write: 'write writefile create createfile',
  search:
    'grep rg glob find ls list listdir listdirectory grepfiles grepsearch filesearch findfiles findtextinfiles searchfilecontent semanticsearch codebasesearch searchcodebase',
  skill: 'skill activateskill',
  agent: 'task agent spawnagent sendinput runsubagent delegatetoagent',
  web: 'webfetch websearch googlewebsearch fetchwebpage',
};

const ACTIONS = new Map(
  Object.entries(TOOLS).flatMap(([action, names]) => names.split(' ').map((name) => [name, action as Action] as const)),
);

export function actionOf(tool: string): Action {
  return ACTIONS.get(tool.toLowerCase().replace(/^copilot_|_/g, '')) ?? 'other';
}

/** The command line that an argument list stands for, without the shell that only carries it. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return stringOrEmpty(command);
  const words = command.map(stringOrEmpty);
  const carried =
    /(?:sh|cmd|powershell)(?:\.exe)?$/i.test(words[0] ?? '') && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '');
  if (carried) return words.at(-1) ?? '';
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
