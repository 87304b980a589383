import { McpServer, fromJsonSchema, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { contributes, name, version } from '../../../package.json';
import {
  describeError,
  describeProblem,
  locate,
  openProject,
  publish,
  recordedStorePath,
  toolNamed,
  type Tool,
} from '../../core/app';

const INSTRUCTIONS =
  'Forge knows what went wrong before in this project. Ask for a briefing before a task, and search when a command fails.';

/** Serves the tools that the manifest describes, until the client closes stdin. */
export function serve(folder: string, storePath: string | undefined): void {
  serveStdio(() => {
    const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
    for (const described of contributes.languageModelTools) {
      const tool = toolNamed(described.name);
      const config = {
        title: described.displayName,
        description: described.modelDescription,
        inputSchema: fromJsonSchema(described.inputSchema as object),
        annotations: { readOnlyHint: !tool.writes, destructiveHint: false, openWorldHint: false },
      };
      server.registerTool(described.name, config, (input) => call(tool, input, folder, storePath));
    }
    return server;
  });
}

async function call(
  tool: Tool,
  input: unknown,
  folder: string,
  storePath: string | undefined,
): Promise<CallToolResult> {
  try {
    // A server outlives many scans, and the first of them may put the store somewhere else.
    const { env } = process;
    const project = openProject({ folder, env, storePath: storePath ?? recordedStorePath(locate(folder), env) });
    const text = await tool.run(project, input);
    if (tool.writes) await publish(project);
    for (const problem of project.store.problems) console.error(`Skipped ${describeProblem(problem)}`);
    return { content: [{ type: 'text', text }] };
  } catch (error) {
    return { content: [{ type: 'text', text: describeError(error) }], isError: true };
  }
}
