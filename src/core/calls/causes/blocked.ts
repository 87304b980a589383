import { inlineCode } from '../../text/markdown';
import { commandsOf } from '../call';
import { reasonIn, templateOf } from '../template';
import { does, type Cases, type Kind } from './kind';

const HOOK =
  /^\W*(?:\w+:\w+ )?(?:hook (?:error|blocked|denied)|blocked\b)|blocked by (?:an? |the )?(?:\w+ )?(?:hook|policy)/i;

/** A hook, a permission rule or the agent's own harness refused the call. */
export const blocked: Kind = {
  name: 'blocked',
  fault: 'call',
  scope: 'machine',
  patterns: [],
  sees: ({ status }, [first = ''], failed) => failed && (status === 'denied' || HOOK.test(first)) && {},
  read({ call, lines, subject }) {
    const line = lines.slice(0, 2).join(' ');
    const command = commandsOf(call).find((each) => line.split(/[^\w.-]+/).includes(each.program));
    if (/^\W*Blocked: (?:start-)?sleep \S+/i.test(line)) return { key: 'sleep', noun: 'wait', line, command };
    // A message that only says "no" is about the command. One that gives a reason is about the reason.
    if (/permission (?:to|for)|approval|requested permissions|by policy/i.test(line))
      return { key: subject.split(' ', 2).join(' '), noun: 'permission', line };
    return { key: templateOf(reasonIn(line)).split(' ', 4).join(' '), line, ...(command && { command }) };
  },
  problem({ who, noun, said }) {
    if (noun === 'wait') return `${inlineCode('sleep')} before another command is blocked`;
    return noun === 'permission' ? does(who, 'needs') + ' approval' : `${does(who, 'is', 'are')} blocked with ${said}`;
  },
  advice: ({ noun }) =>
    noun === 'wait' && 'Run long waits in the background (`run_in_background`) or with the Monitor tool',
};

export const cases: Cases = [
  ['sleep 40 && cat out.log', 'Blocked: sleep 40 followed by: cat out.log. Use Monitor.', 'blocked:sleep'],
  ['npm i a', 'PreToolUse:Bash hook error: [guard.sh]: We use pnpm here.', 'blocked:we use pnpm here.'],
];
