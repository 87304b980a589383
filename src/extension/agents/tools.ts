import * as vscode from 'vscode';
import { programPath } from '../../core/app';
import type { Forge } from '../shell/forge';

interface Manifest {
  version: string;
  contributes: { languageModelTools: { name: string; displayName: string }[] };
}

/** Offers the editor's own agent the tools that the MCP server has. Forks of the editor may lack the API. */
export function registerTools(forge: Forge): void {
  if (typeof vscode.lm?.registerTool !== 'function') return;
  for (const { name, displayName } of manifestOf(forge).contributes.languageModelTools) {
    forge.own(
      vscode.lm.registerTool(name, {
        prepareInvocation: () => ({ invocationMessage: displayName }),
        async invoke({ input }) {
          const run = (await forge.read('agentToolWrites', name)) ? forge.change : forge.read;
          const text = await run.bind(forge)('runAgentTool', { name, input });
          return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
        },
      }),
    );
  }
}

/**
 * Lists one server for each project, in place of the tools above, so that the chat has each once. The editor starts a
 * server only when it is used.
 */
export function registerMcpServer(forge: Forge): void {
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== 'function') return;
  const changed = forge.own(new vscode.EventEmitter<void>());
  forge.own(forge.folders.onDidChange(() => changed.fire()));
  forge.own(
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('forge.chatTools') && changed.fire(),
    ),
  );
  forge.own(
    vscode.lm.registerMcpServerDefinitionProvider('forge.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        const isChosen = vscode.workspace.getConfiguration('forge').get('chatTools') === 'mcp';
        // The server is a process of its own, which knows nothing of Restricted Mode.
        const folders = isChosen && vscode.workspace.isTrusted ? forge.folders.all : [];
        return folders.map(
          ({ name, root, storePath }) =>
            new vscode.McpStdioServerDefinition(
              folders.length > 1 ? `Forge (${name})` : 'Forge',
              process.execPath,
              [programPath('cli'), 'mcp', '--repo', root, '--store', storePath],
              { ELECTRON_RUN_AS_NODE: '1' },
              manifestOf(forge).version,
            ),
        );
      },
    }),
  );
}

function manifestOf(forge: Forge): Manifest {
  return forge.context.extension.packageJSON as Manifest;
}
