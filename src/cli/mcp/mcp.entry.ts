import { McpServer, fromJsonSchema, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { contributes, name, version } from '../../../package.json';
import { describeError, describeProblem, serveAgentTool, toolNamed } from '../../core/app';

const INSTRUCTIONS =
  'Forge knows what went wrong before in this project. Ask for a briefing before a task, and search when a command fails.';

/** Serves the tools that the manifest describes, until the client closes stdin. */
export function serve(folder: string, storePath: string | undefined): void {
  serveStdio(() => {
    const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
    for (const described of contributes.languageModelTools) {
      const config = {
        title: described.displayName,
        description: described.modelDescription,
        inputSchema: fromJsonSchema(described.inputSchema as object),
        annotations: { readOnlyHint: !toolNamed(described.name).writes, destructiveHint: false, openWorldHint: false },
      };
      server.registerTool(described.name, config, (input) => call(described.name, input, folder, storePath));
    }
    return server;
  });
}

async function call(
  tool: string,
  input: unknown,
  folder: string,
  storePath: string | undefined,
): Promise<CallToolResult> {
  try {
    const { text, skipped } = await serveAgentTool({ folder, storePath, env: process.env }, tool, input);
    for (const problem of skipped) console.error(`Skipped ${describeProblem(problem)}`);
    return { content: [{ type: 'text', text }] };
  } catch (error) {
    return { content: [{ type: 'text', text: describeError(error) }], isError: true };
  }
}
