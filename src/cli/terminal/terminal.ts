// The only way in which a command asks a person something.
import { createInterface } from 'node:readline';
import { ForgeError } from '../../core/app';
import { renderLine, visible, type Line } from './text';

/** A question is put only once no key has come for this long. */
const QUIET_MS = 200;
const INTERRUPT = '\x03';
/** Ctrl-D, and what Linux makes of one that was typed while nothing was being asked. */
const ENDINGS = ['\x04', '\0'];
const INTERRUPTED_EXIT = 130;

/** Undefined unless a person can be asked: both ends are a terminal, and the output is not JSON. */
export function openTerminal({ json }: { json?: boolean }): Terminal | undefined {
  return !json && process.stdin.isTTY && process.stdout.isTTY ? new Terminal() : undefined;
}

/** `what` opens the refusal, as in `"review"`, and `instead` may end it. */
export function requireTerminal(options: { json?: boolean }, what: string, instead = ''): Terminal {
  const terminal = openTerminal(options);
  if (terminal) return terminal;
  const cause = options.json ? 'so it does not take --json' : 'and both its input and its output must be one';
  throw new ForgeError('wrong_call', `${what} needs a person at an interactive terminal, ${cause}. ${instead}`.trim());
}

export type { Terminal };

class Terminal {
  /** Ctrl-C was pressed or the input ended. Every later question then gives undefined. */
  hasEnded = false;

  print(...lines: Line[]): void {
    this.show(lines);
  }

  /** For more lines than a call can take as arguments. */
  show(lines: readonly Line[]): void {
    const hasColours = !process.env.NO_COLOR && process.stdout.hasColors();
    process.stdout.write(lines.map((line) => `${renderLine(line, hasColours)}\n`).join(''));
  }

  /**
   * Asks until the answer is one of the choices or its first letter, which must differ between them. Enter alone is no
   * answer, and neither is anything that was typed before the question.
   */
  async choose<Choice extends string>(question: string, choices: readonly Choice[]): Promise<Choice | undefined> {
    const prompt = `${question} ${choices.map((each) => `[${each.charAt(0)}]${each.slice(1)}`).join(', ')}: `;
    for (;;) {
      await this.discardTyped();
      const answer = (await this.ask(prompt.trimStart()))?.trim().toLowerCase();
      if (answer === undefined) return undefined;
      const choice = choices.find((each) => answer === each || answer === each.charAt(0));
      if (choice) return choice;
      this.print(`Type one of ${choices.map((each) => each.charAt(0)).join(', ')}, and then Enter.`);
    }
  }

  /** Asks for a line of text, which starts as `initial`. Use {@link Terminal.choose} for anything that is consent. */
  ask(prompt: string, initial = ''): Promise<string | undefined> {
    if (this.hasEnded || process.stdin.readableEnded) return Promise.resolve(this.end());
    const reader = createInterface({ input: process.stdin, output: process.stdout, terminal: true, historySize: 0 });
    return new Promise((resolve) => {
      let answer: string | undefined;
      reader.once('SIGINT', () => {
        this.interrupt();
        reader.close();
      });
      reader.once('close', () => {
        if (answer === undefined) process.stdout.write('\n');
        resolve(answer ?? this.end());
      });
      reader.question(visible(prompt), (typed) => {
        answer = typed;
        reader.close();
      });
      reader.write(visible(initial));
    });
  }

  /** Ctrl-C during `work` ends the questions once that is done, and does not cut it short. */
  async withoutInterruption<T>(work: () => Promise<T>): Promise<T> {
    const defer = (): void => this.interrupt();
    process.on('SIGINT', defer);
    try {
      return await work();
    } finally {
      // A signal that came during synchronous work is only delivered on the next turn.
      await new Promise((resolve) => setTimeout(resolve, 1));
      process.off('SIGINT', defer);
    }
  }

  /** Reads and drops the keys that were typed ahead, half a line included. */
  private async discardTyped(): Promise<void> {
    const { stdin, stdout } = process;
    if (this.hasEnded || stdin.readableEnded) return;
    await new Promise((resolve) => stdout.write('', resolve));
    stdin.setRawMode(true);
    let hasHeard = true;
    const hear = (data: Buffer | string): void => {
      hasHeard = true;
      if (data.includes(INTERRUPT)) this.interrupt();
      else if (ENDINGS.some((ending) => data.includes(ending))) this.end();
    };
    stdin.on('data', hear).resume();
    while (hasHeard && !this.hasEnded) {
      hasHeard = false;
      // On a busy machine the timer can be due before the input was read even once, so a turn of reading follows it.
      await new Promise((resolve) => setTimeout(() => setImmediate(resolve), QUIET_MS));
    }
    stdin.off('data', hear).pause();
    if (this.hasEnded) stdin.setRawMode(false);
  }

  private interrupt(): void {
    process.exitCode = INTERRUPTED_EXIT;
    this.end();
  }

  private end(): undefined {
    this.hasEnded = true;
    return undefined;
  }
}
