import { inlineCode } from '../../base';
import { does, type Cases, type Kind } from './kind';

/** Nothing is listening where the command connects. */
export const service: Kind = {
  name: 'service',
  fault: 'setup',
  scope: 'repository',
  cue: /conn|refused|reach|running/i,
  patterns: [
    /connection (?:refused|to (?:the )?server .{0,80}failed)|ECONNREFUSED|actively refused|(?:cannot|can't|could(?: not|n't)|failed to|unable to) (?:connect to|reach)|is the .{1,40} running\?|(?:daemon|server|service|container)\b.{0,30} is not running/i,
  ],
  read({ line, command, subject }) {
    const address = /(?:[a-z\]]|\.\d+|::1):(\d{2,5})\b|\bport (\d{2,5})\b|([\w.-]+\.sock)\b/.exec(line);
    const name = address?.slice(1).find(Boolean);
    return { key: name ?? command?.program ?? subject, name };
  },
  problem: ({ who, name }) =>
    `${does(who, 'finds')} no service running${name && (/^\d+$/.test(name) ? ` on port ${name}` : ` at ${inlineCode(name)}`)}`,
};

export const cases: Cases = [['rspec', 'connect ECONNREFUSED 127.0.0.1:5432', 'service:5432']];
