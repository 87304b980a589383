import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import spawn from 'cross-spawn';
import { sampleProject } from './sample';

/** Runs a program, which may be a batch file, and gives its output. It must succeed. */
export function output(program, args, options) {
  const { status, stdout, stderr, error } = spawn.sync(program, args, { encoding: 'utf8', ...options });
  assert.equal(status, 0, `${program} ${args.join(' ')}: ${error ?? stderr}`);
  return stdout;
}

/** Where `npm install --global --prefix` puts Forge. */
export function globalInstall(prefix) {
  const [bin, lib] = process.platform === 'win32' ? ['', ''] : ['bin', 'lib'];
  return { command: join(prefix, bin, 'forge-reflect'), folder: join(prefix, lib, 'node_modules/forge-reflect') };
}

/** Uses an installed command as a person and an agent do: to scan, as a hook, as an MCP server and to connect. */
export async function assertWorks(command) {
  const { root: cwd, env, home } = sampleProject();
  const input = (session_id) => JSON.stringify({ session_id, cwd, hook_event_name: 'SessionStart' });
  assert.ok(JSON.parse(output(command, ['scan', '--json'], { cwd, env })).conversations > 0);
  assert.match(output(command, ['hook'], { cwd, env, input: input('first') }), /uv run/);

  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command, args: ['mcp'], cwd, env }));
  try {
    const { content } = await client.callTool({ name: 'forge_search_lessons', arguments: { query: 'pytest' } });
    assert.match(content[0].text, /uv run/);
  } finally {
    await client.close();
  }

  const [{ proposal }] = JSON.parse(output(command, ['connect', 'claude-code', '--json'], { cwd, env }));
  assert.equal(proposal.status, 'pending');
  const launcher = join(home, '.forge-reflect/bin/forge-reflect');
  assert.match(output(launcher, ['hook'], { cwd, env, input: input('second') }), /uv run/);
  assert.match(output(launcher, ['lessons'], { cwd, env }), /uv run/);
  assertNotices(join(dirname(launcher), 'programs'));
}

/** A folder of programs holds Forge's licence, a dependency's, and that of code within a dependency. */
export function assertNotices(folder) {
  const notices = readFileSync(join(folder, 'NOTICES.txt'), 'utf8');
  for (const heading of [/^Forge\n\nMIT License/, /^zod \S+ \(MIT\)\n\nMIT License/m, /^fast-uri .*\n\nCopyright/m])
    assert.match(notices.replaceAll('\r', ''), heading);
}

/** The links and pictures in a folder's markdown that name a file which is not there. */
export function deadLinks(folder) {
  const pages = readdirSync(folder, { recursive: true }).filter((page) => page.endsWith('.md'));
  assert.ok(pages.includes('README.md'));
  return pages.flatMap((page) => {
    const prose = readFileSync(join(folder, page), 'utf8').replace(/`[^`\n]*`/g, '');
    const paths = [...prose.matchAll(/\]\(([^):#]+)[)#]/g)].map(([, link]) => join(dirname(page), link));
    return paths.filter((path) => !existsSync(join(folder, path)));
  });
}
