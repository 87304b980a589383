import { inlineCode } from '../../base';
import { does, type Cases, type Kind } from './kind';

/** Another process holds a lock, a file or a port. */
export const busy: Kind = {
  name: 'busy',
  fault: 'setup',
  scope: 'machine',
  isFact: true,
  patterns: [
    [/(?<name>[\w.]+\/[\w.-]+\.lock)'?: File exists/, 'lock'],
    [/(?:EADDRINUSE|address already in use)\D*(?:[\d.]+:)?(?<name>\d{2,5})?/i, 'port'],
    [/\bport (?<name>\d+) is (?:already )?in use/i, 'port'],
    [/being used by another process|file is locked by|text file busy|\bEBUSY\b/i, 'file'],
  ],
  read: ({ name = '', noun }) => ({ key: `${noun}:${name}` }),
  problem({ who, name, noun }) {
    if (noun === 'lock') return `${inlineCode(name)} is often held by another process`;
    return `${does(who, 'finds')} ${noun === 'file' ? 'its output locked by a running process' : `${name ? `port ${name}` : 'the port'} already in use`}`;
  },
  advice({ who, noun }) {
    if (noun === 'lock')
      return `Wait a moment and retry when ${does(who, 'stops')} at a lock file, and ask before removing one`;
    return noun === 'file'
      ? `Stop the app that you started before you run ${who}`
      : 'Check whether the server is already running before you start it';
  },
};

export const cases: Cases = [
  ['git add .', "fatal: Unable to create '/a/.git/index.lock': File exists.", 'busy:lock:.git/index.lock'],
  ['npm start', 'Error: listen EADDRINUSE: address already in use :::3000', 'busy:port:3000'],
];
