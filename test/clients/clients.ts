import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeFile } from '../support/scratch';

const MODULES = join(process.env.FORGE_CLIENTS, 'node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;

/** The system's tools, without the folder that holds `node` when a version manager installed it. */
const PATH = '/usr/bin:/bin';

/** How to run each real client against the scripted model, with a scratch home and nothing inherited. */
export const CLIENTS = [
  {
    agent: 'claude-code',
    instructions: 'CLAUDE.md',
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    patch: (root, path, before, after) => [
      { tool: 'Read', input: { file_path: join(root, path) } },
      { tool: 'Edit', input: { file_path: join(root, path), old_string: before, new_string: `${before}\n${after}` } },
    ],
    run(project, modelUrl, prompt) {
      const settings = JSON.stringify({ enableAllProjectMcpServers: true });
      const tools = 'Bash,Edit,Skill,mcp__forge-reflect,mcp__plugin_forge-reflect_forge-reflect';
      return claude(project, ['-p', prompt, '--allowedTools', tools, '--settings', settings], modelUrl);
    },
  },
  {
    agent: 'codex',
    instructions: 'AGENTS.md',
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    patch: (_root, path, before, after) => {
      const lines = [`*** Update File: ${path}`, '@@', ` ${before}`, ...after.split('\n').map((line) => `+${line}`)];
      const cmd = ["apply_patch <<'PATCH'", '*** Begin Patch', ...lines, '*** End Patch', 'PATCH'].join('\n');
      return [{ tool: 'exec_command', input: { cmd } }];
    },
    run(project, modelUrl, prompt) {
      const config = [
        'model = "scripted"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false',
        '[analytics]\nenabled = false',
        `[model_providers.scripted]\nname = "scripted"\nbase_url = "${modelUrl}/v1"\nwire_api = "responses"`,
        `[projects.${JSON.stringify(project.trusted ?? project.root)}]\ntrust_level = "trusted"\n`,
      ];
      writeFile(join(project.home, '.codex/config.toml'), config.join('\n'));
      const vendor = join(MODULES, `@openai/codex-${PLATFORM}`);
      const program = readdirSync(vendor, { recursive: true }).find((file) => basename(file) === 'codex');
      // A person trusts hooks once in /hooks. This flag is Codex's equivalent for a run with no person.
      const args = ['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write', prompt];
      return run(join(vendor, program), args, project, {});
    },
  },
  {
    agent: 'copilot-cli',
    connection: { hooks: 'copilot', mcp: 'claude-code' },
    instructions: '.github/copilot-instructions.md',
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    patch: (root, path, before, after) => [
      { tool: 'edit', input: { path: join(root, path), old_str: before, new_str: `${before}\n${after}` } },
    ],
    run(project, modelUrl, prompt, args = []) {
      writeFile(join(project.home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [project.root] }));
      const program = join(MODULES, `@github/copilot-${PLATFORM}`, 'copilot');
      return run(program, ['-p', prompt, '--allow-all-tools', ...args], project, {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
        COPILOT_MODEL: 'scripted',
      });
    },
  },
  {
    agent: 'gemini',
    instructions: 'GEMINI.md',
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    patch: (_root, file_path, before, after) => [
      {
        tool: 'replace',
        input: { file_path, instruction: 'Add', old_string: before, new_string: `${before}\n${after}` },
      },
    ],
    run(project, modelUrl, prompt) {
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      };
      writeFile(join(project.home, '.gemini/settings.json'), JSON.stringify(settings));
      writeFile(join(project.home, '.gemini/trustedFolders.json'), JSON.stringify({ [project.root]: 'TRUST_FOLDER' }));
      const program = join(MODULES, '@google/gemini-cli/bundle/gemini.js');
      return run(process.execPath, [program, '-p', prompt, '--yolo', '--model', 'gemini-2.5-pro'], project, {
        GEMINI_API_KEY: 'made-up',
        GOOGLE_GEMINI_BASE_URL: modelUrl,
        GEMINI_CLI_NO_RELAUNCH: 'true',
      });
    },
  },
];

export function clientNamed(name) {
  return CLIENTS.find(({ agent }) => agent === name);
}

/** Gives what Claude Code printed. */
export function claude(project, args, modelUrl) {
  return run(join(MODULES, `@anthropic-ai/claude-code-${PLATFORM}`, 'claude'), args, project, {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  });
}

async function run(program, args, project, env) {
  const options = { cwd: project.root, env: { HOME: project.home, PATH, ...env }, timeout: 120_000 };
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const code = await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  assert.equal(code, 0, output);
  return output;
}
