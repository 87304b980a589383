import { createRequire } from 'node:module';
import { programPath } from '../../core/app';
import type { CliCommand } from '../command';
import type * as Server from '../mcp/mcp.entry';

export const mcpCommand: CliCommand = {
  usage: 'mcp',
  description: 'serve briefings, search and proposals to an MCP client on stdio',
  run({ project, options }) {
    // The SDK has a bundle of its own, so that no other command pays for loading it.
    const { serve } = createRequire(__filename)(programPath('mcp')) as typeof Server;
    serve(project.root, options.store);
    return { text: '' };
  },
};
