import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFile } from './scratch';

/**
 * An executable that stands in for an agent's command. It prints `help` for `--help`. Otherwise it records how it
 * was called and runs `script`, which is JavaScript.
 */
export function fakeAgent(help, script) {
  const folder = scratchFolder();
  const record = join(folder, 'call.json');
  const source = `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    if (args.includes('--help')) return console.log(${JSON.stringify(help)});
    const files = Object.fromEntries(fs.readdirSync('.').map((name) => [name, fs.readFileSync(name, 'utf8')]));
    const call = { args, input: fs.readFileSync(0, 'utf8'), folder: process.cwd(), files };
    fs.writeFileSync(${JSON.stringify(record)}, JSON.stringify(call));
    ${script}`;
  const command = writeFile(join(folder, 'agent.cjs'), source);
  chmodSync(command, 0o755);
  return { command, call: () => JSON.parse(readFileSync(record, 'utf8')) };
}

/** A script for {@link fakeAgent} that prints each record as a line of JSON. */
export function printing(...records) {
  return records.map((record) => `console.log(${JSON.stringify(JSON.stringify(record))});`).join('');
}
