// Writes claude-plugin/ anew, after a build.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writePlugin } from './plugin-files';

const folder = join(__dirname, '../claude-plugin');
rmSync(folder, { recursive: true, force: true });
writePlugin(folder);
console.log(`Wrote the Claude Code plugin to ${folder}`);
