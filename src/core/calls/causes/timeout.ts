import { does, type Cases, type Kind } from './kind';

const TIMED_OUT =
  /^\W*(?:error: )?(?:command|process|operation|execution|tool call)\b.{0,30} timed out|^\W*timed out after|did not complete within/i;

/** What a command prints while it waits for something that no agent will give it. */
const WAITS: [RegExp, noun: string][] = [
  [/waiting for (?:file )?changes|watch(?:ing)? (?:mode|usage|for)|press \w+ to (?:quit|show help)/i, 'watch'],
  [/\bVim: |waiting for your editor|not (?:to|from) a terminal/i, 'editor'],
  [/\[y\/n\]|\(y(?:\/n)?\)\W*$|\(END\)|password:$|^\? /i, 'answer'],
  [/listening (?:on|at)|ready in \d|Local: +http|serving .* at http|server (?:is )?(?:running|started)/i, 'server'],
];
const HANGS: Record<string, [problem: string, advice: string]> = {
  watch: ['in watch mode', 'once, with watch mode off'],
  editor: ['in an editor', 'with `GIT_EDITOR=true`'],
  answer: ['on a prompt', 'with its option for running without prompts'],
  server: ['as a server', 'in the background'],
};

/** The command was stopped at the tool's time limit, because it is slow or because it hangs. */
export const timeout: Kind = {
  name: 'timeout',
  fault: 'unclear',
  scope: 'repository',
  patterns: [],
  sees({ exitCode }, lines, failed) {
    const index = lines.findIndex((line, at) => (at < 2 || at === lines.length - 1) && TIMED_OUT.test(line));
    const noun = WAITS.find(([sign]) => lines.slice(-8).some((line) => sign.test(line)))?.[1];
    return failed && (index >= 0 || exitCode === 124) && { index: Math.max(index, 0), noun };
  },
  read: ({ subject }) => ({ key: subject }),
  problem({ who, nouns: [noun = ''] }) {
    const hang = HANGS[noun]?.[0];
    return hang ? `${does(who, 'hangs')} ${hang}` : `${does(who, 'runs')} past the tool's time limit`;
  },
  advice({ who, nouns: [noun = ''], cure }) {
    if (cure && cure.kind !== 'setting') return undefined;
    return HANGS[noun]
      ? `Run ${who} ${HANGS[noun][1]}`
      : cure && `Run ${who} in the background, or with a longer timeout`;
  },
};

export const cases: Cases = [
  ['npm test', 'Command timed out after 2m 0s\nWaiting for file changes', 'timeout:npm test'],
];
