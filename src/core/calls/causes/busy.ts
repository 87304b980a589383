import { inlineCode } from '../../text/markdown';
import { does, type Cases, type Kind } from './kind';

/** Another process holds a lock or a port. */
export const busy: Kind = {
  name: 'busy',
  fault: 'setup',
  scope: 'machine',
  isFact: true,
  patterns: [
    [/(?<name>[\w.]+\/[\w.-]+\.lock)'?: File exists/, 'lock'],
    [/(?:EADDRINUSE|address already in use)\D*(?:[\d.]+:)?(?<name>\d{2,5})?/i, 'port'],
    [/\bport (?<name>\d+) is (?:already )?in use/i, 'port'],
  ],
  read: ({ name = '', noun }) => ({ key: `${noun}:${name}` }),
  problem: ({ who, name, noun }) =>
    noun === 'lock'
      ? `${inlineCode(name)} is often held by another process`
      : `${does(who, 'finds')} ${name ? `port ${name}` : 'the port'} already in use`,
  advice: ({ who, noun }) =>
    noun === 'lock'
      ? `Wait a moment and retry when ${does(who, 'stops')} at a lock file, and ask before removing one`
      : 'Check whether the server is already running before you start it',
};

export const cases: Cases = [
  ['git add .', "fatal: Unable to create '/a/.git/index.lock': File exists.", 'busy:lock:.git/index.lock'],
  ['npm start', 'Error: listen EADDRINUSE: address already in use :::3000', 'busy:port:3000'],
];
