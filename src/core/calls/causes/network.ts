import type { Cases, Kind } from './kind';

/** No host can be reached. */
export const network: Kind = {
  name: 'network',
  fault: 'setup',
  scope: 'machine',
  cue: /resol|host|name|network|ENOTFOUND|EAI_|dns|connect|dial/i,
  patterns: [
    /(?:could(?: not|n't)|unable to|failed to|cannot) resolve (?:host|address)|no such host|name resolution|nodename nor servname|name or service not known|network is unreachable|\b(?:ENOTFOUND|EAI_AGAIN|UnknownHostException)\b|dns error|error connecting to \w+\.\w|\b(?:dial|connect)\b.*not permitted/i,
  ],
  read: () => ({ key: '' }),
  problem: ({ who, sandboxed }) => `${who} cannot reach the network${sandboxed ? ' from the sandbox' : ''}`,
};

export const cases: Cases = [['git fetch', 'ssh: Could not resolve hostname example.com', 'network:']];
