import { commandsOf } from '../call';
import { reasonIn, templateOf } from '../template';
import { does, type Cases, type Kind } from './kind';

const HOOK =
  /^\W*(?:\w+:\w+ )?(?:hook (?:error|blocked|denied)|blocked\b)|blocked by (?:an? |the )?(?:\w+ )?(?:hook|policy)/i;

/** What agents' own harnesses refuse: the message, the problem and the advice. */
const HARNESS: Record<string, [RegExp, string, string]> = {
  sleep: [
    /^\W*Blocked: (?:start-)?sleep \S+/i,
    '`sleep` before another command is blocked',
    'Run long waits in the background (`run_in_background`) or with the Monitor tool',
  ],
  stdin: [
    /stdin is closed for this session/,
    '`write_stdin` cannot reach a command that has no terminal (“stdin is closed”)',
    'Start long commands with `tty=true` if you may have to interrupt them',
  ],
};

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
    const known = Object.keys(HARNESS).find((key) => HARNESS[key]?.[0].test(line));
    if (known)
      return {
        key: known,
        name: known,
        noun: 'harness',
        line: line.replace(/ followed by: .*?(?=\. To |$)/, ''),
        command,
      };
    // A message that only says "no" is about the command. One that gives a reason is about the reason.
    if (/permission (?:to|for)|approval|requested permissions|by policy/i.test(line))
      return { key: subject.split(' ', 2).join(' '), noun: 'permission', line };
    return { key: templateOf(reasonIn(line)).split(' ', 4).join(' '), line, ...(command && { command }) };
  },
  problem: ({ who, name, noun, said }) =>
    HARNESS[name]?.[1] ??
    (noun === 'permission' ? `${does(who, 'needs')} approval` : `${does(who, 'is', 'are')} blocked with ${said}`),
  advice: ({ name }) => HARNESS[name]?.[2],
};

export const cases: Cases = [
  ['sleep 40 && cat out.log', 'Blocked: sleep 40 followed by: cat out.log. Use Monitor.', 'blocked:sleep'],
  ['npm i a', 'PreToolUse:Bash hook error: [guard.sh]: We use pnpm here.', 'blocked:we use pnpm here.'],
];
