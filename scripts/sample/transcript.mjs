import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a made-up conversation in Claude Code's format. Each step is 20 seconds after the one before. */
export class Transcript {
  records = [];

  constructor({ name, cwd, startedAt }) {
    this.id = uuidOf(name);
    this.cwd = cwd;
    this.time = new Date(startedAt).getTime();
  }

  prompt(text) {
    return this.#record('user', { role: 'user', content: text });
  }

  reply(text) {
    return this.#assistant({ type: 'text', text });
  }

  shell(command, output = '', exitCode = 0) {
    return this.call('Bash', { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, exitCode !== 0);
  }

  edit(path, before = 'pass', after = 'return None') {
    const file = join(this.cwd, path);
    return this.call(
      'Edit',
      { file_path: file, old_string: before, new_string: after },
      `The file ${file} has been updated.`,
    );
  }

  call(name, input, content, failed = false, toolUseResult = undefined) {
    const id = `toolu_${this.id.slice(0, 8)}_${this.records.length}`;
    this.#assistant({ type: 'tool_use', id, name, input });
    const result = {
      tool_use_id: id,
      type: 'tool_result',
      content,
      is_error: failed || (name === 'Bash' ? false : undefined),
    };
    return this.#record(
      'user',
      { role: 'user', content: [result] },
      { toolUseResult, sourceToolAssistantUUID: this.records.at(-1).uuid },
    );
  }

  /** Saves it in a folder and gives the file's path. */
  save(folder) {
    mkdirSync(folder, { recursive: true });
    const file = join(folder, `${this.id}.jsonl`);
    writeFileSync(file, this.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    return file;
  }

  #assistant(block) {
    const usage = { input_tokens: 400, cache_read_input_tokens: 9000, output_tokens: 120 };
    const id = `msg_${this.id.slice(0, 8)}_${this.records.length}`;
    return this.#record('assistant', { id, role: 'assistant', model: 'made-up-model', content: [block], usage });
  }

  #record(type, message, extra = {}) {
    this.time += 20_000;
    this.records.push({
      parentUuid: this.records.at(-1)?.uuid ?? null,
      isSidechain: false,
      cwd: this.cwd,
      sessionId: this.id,
      gitBranch: 'main',
      type,
      message,
      uuid: uuidOf(`${this.id} ${this.records.length}`),
      timestamp: new Date(this.time).toISOString(),
      ...extra,
    });
    return this;
  }
}

/** Where Claude Code keeps a project's transcripts. */
export function claudeFolder(home, root) {
  return join(home, '.claude', 'projects', root.replace(/[^a-zA-Z0-9]/g, '-'));
}

function uuidOf(text) {
  return createHash('md5')
    .update(text)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
