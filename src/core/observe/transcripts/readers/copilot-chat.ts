import { dirname, join } from 'node:path';
import { parse as parseTolerantly } from 'jsonc-parser';
import * as z from 'zod';
import { listFolder } from '../../../base';
import type { Project } from '../../../store';
import { below, normalPath, resolvePath } from '../paths';
import type { Recorder } from '../recorder';
import { roundsOf, type Round } from './copilot-chat-calls';
import { applyPatch } from './patch-log';
import {
  Amount,
  Flag,
  Text,
  fieldsOf,
  isFields,
  listOf,
  maybe,
  sideFile,
  stringOf,
  textOf,
  type Fields,
  type Home,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { workedIn } from './tools';

const Request = z.object({
  requestId: Text,
  message: z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]),
  timestamp: Amount,
  modelId: Text,
  /** The label of the button that was pressed to send it. */
  confirmation: Text,
  isSystemInitiated: Flag,
  isCanceled: Flag,
  modelState: maybe(z.object({ value: Amount, completedAt: Amount })),
  response: z.unknown().optional(),
  result: z.unknown().optional(),
});
type Request = z.infer<typeof Request>;

const CANCELLED = 2;
const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Code - OSS'];
const SERVERS = ['.vscode-server/data', '.vscode-server-insiders/data', '.local/share/code-server'];

export const copilotChat: TranscriptReader = {
  agent: 'copilot-chat',
  homes: (project, roots) =>
    editorFolders(project).flatMap((editor) => {
      const storage = join(editor, 'User', 'workspaceStorage');
      return listFolder(storage).flatMap(({ name }) => homeOf(join(storage, name), roots));
    }),
  recognises: (record) => Array.isArray((record.kind === 0 && isFields(record.v) ? record.v : record).requests),
  open: (recorder) => new CopilotChatSession(recorder),
};

/** Reads an exported chat, the single document of older versions, and the log of changes of newer ones. */
class CopilotChatSession implements ReaderSession {
  private chat: Fields = {};
  /** Every request seen, by its id. One that was edited and sent again leaves the chat, but it was typed. */
  private readonly requests = new Map<unknown, unknown>();

  constructor(private readonly recorder: Recorder) {}

  read(record: Fields): void {
    if (record.kind === undefined && !Array.isArray(record.requests)) return this.recorder.passOver(record);
    this.chat = record.kind === undefined ? record : applyPatch(this.chat, record);
    if (listOf(record.k).length > 2) return;
    const requests = listOf(this.chat.requests);
    for (const [position, request] of requests.entries())
      this.requests.set(fieldsOf(request).requestId ?? position, request);
    const firstRequest = stringOf(fieldsOf(requests[0]).requestId);
    // An export has no session id, but shares its requests with the stored chat.
    for (const id of [stringOf(this.chat.sessionId), firstRequest]) this.recorder.session(id);
  }

  finish(): void {
    const { recorder } = this;
    const turns = [...this.requests.values()].flatMap((each) => {
      const request = recorder.tolerate(() => Request.parse(each));
      return request
        ? { request, rounds: roundsOf(request.response, fieldsOf(fieldsOf(request.result).metadata)) }
        : [];
    });
    const calls = turns.flatMap(({ rounds }) => rounds.flatMap((round) => round.calls.map(({ call }) => call)));
    const { creationDate, customTitle, requests, pendingRequests, ...rest } = this.chat;
    recorder.passOverLists(rest);
    recorder.enter({
      at: typeof creationDate === 'number' ? creationDate : undefined,
      cwd: recorder.place.cwd ?? workedIn(calls),
    });
    recorder.title(stringOf(customTitle));
    for (const { request, rounds } of turns) this.record(request, rounds);
  }

  private record(request: Request, rounds: Round[]): void {
    const { recorder } = this;
    recorder.enter({ id: request.requestId, at: request.timestamp });
    recorder.model(request.modelId);
    if (request.confirmation === undefined && !request.isSystemInitiated) {
      recorder.prompt(request.message, request.message.startsWith('/') ? 'command' : 'typed');
    }
    for (const { text, calls } of rounds) {
      recorder.say('reply', text);
      for (const { id, call, outcome } of calls) {
        recorder.call(id, call);
        recorder.settle(id, outcome);
      }
    }
    if (request.isCanceled || request.modelState?.value === CANCELLED) recorder.interruption();
  }
}

function editorFolders({ env, userHome }: Project): string[] {
  const settings = [
    env.APPDATA,
    join(userHome, 'Library', 'Application Support'),
    env.XDG_CONFIG_HOME || join(userHome, '.config'),
  ];
  return [
    ...settings.flatMap((folder) => (folder ? EDITORS.map((editor) => join(folder, editor)) : [])),
    ...SERVERS.map((server) => join(userHome, server)),
  ];
}

/** In a workspace of several folders, the files that a chat touched decide which one it belongs to. */
function homeOf(storage: string, roots: string[]): Home[] {
  const home = { folder: join(storage, 'chatSessions'), pattern: /^[^/]+\.jsonl?$/ };
  const { folder, workspace } = fieldsOf(sideFile(join(storage, 'workspace.json')));
  if (typeof folder === 'string') return [{ ...home, cwd: normalPath(folder) }];
  if (typeof workspace !== 'string') return [];
  const file = normalPath(workspace);
  const folders = listOf(fieldsOf(parseTolerantly(sideFile(file) ?? '')).folders).map((each) =>
    resolvePath(dirname(file), textOf(fieldsOf(each).path ?? fieldsOf(each).uri)),
  );
  const ours = folders.filter((each) => roots.some((root) => below(root, each) !== undefined));
  return ours.length === 0 ? [] : [{ ...home, cwd: ours.length === folders.length ? ours[0] : undefined }];
}
