import { inlineCode } from '../../base';
import { baseOf, pathsIn, placeOf } from '../paths';
import { does, namesOf, type Cases, type Kind } from './kind';

/** The system refused access. What it refused tells apart the causes that share this message. */
export const denied: Kind = {
  name: 'denied',
  fault: 'setup',
  scope: 'machine',
  isFinding: true,
  patterns: [
    [/operation not permitted|read-only file system|\bE(?:PERM|ROFS)\b/i, 'confined'],
    /permission denied(?! \(publickey|\)$)|access (?:to .{1,200} )?is denied|\bEACCES\b/i,
  ],
  read({ line, command, subject }) {
    if (/\b(?:listen|bind)\b/i.test(line)) return { key: 'socket', noun: 'socket' };
    const path = pathsIn(line).findLast((each) => !/\/bin\/\w*sh$/.test(each));
    if (/\b(?:dial|connect)\b/i.test(line) && !path) return undefined;
    if (path && path === command?.words[0]) return { key: baseOf(path), name: path, noun: 'program' };
    const name = path && placeOf(path);
    return { key: name ?? command?.program ?? subject, name };
  },
  problem(story) {
    const { who, name, noun, sandboxed } = story;
    if (noun === 'program') return `${inlineCode(name)} is not executable`;
    const what = noun === 'socket' ? 'listen on a local port' : name ? `write to ${namesOf(story, 'or')}` : 'run';
    return `${does(who, 'is', 'are')} not permitted to ${what}${sandboxed ? ' in the sandbox' : ''}`;
  },
};

export const cases: Cases = [
  ['rails s', 'Operation not permitted - bind(2) for "127.0.0.1" port 3000', 'denied:socket'],
  ['uv sync', 'error: failed to open `/home/a/.cache/uv/x/.git1`: Operation not permitted', 'denied:~/.cache/uv'],
  ['./build.sh', 'bash: ./build.sh: Permission denied', 'denied:build.sh'],
];
