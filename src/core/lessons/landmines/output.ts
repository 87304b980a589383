// Cuts an output into lines that can each be read alone, joining what a program spread over several.

const LONGEST_LINE = 300;
/** PowerShell 7 names the speaker, draws the line that it objects to, and only then gives its message behind bars. */
const DRAWN_ERROR = /^([\w-]+):.*\nLine \|\n(?: *\d+ \|.*\n)+ *\| *~+ *((?:\n *\|.*)+)/gm;
/** Windows PowerShell draws the line behind plus signs, and names the speaker last. */
const DRAWN_PARSER_ERROR =
  /^At (?:line|\S+):\d+ char:\d+\n(?:\+.*\n)+(.+)\n(?:.*\n){0,12}? *\+ CategoryInfo +: ParserError.*(?:\n *\+ FullyQualified.*)?/gm;
/** How far above a note its finding's headline can be. */
const LONGEST_FINDING = 30;

export function linesOf(output: string): string[] {
  return undrawn(output)
    .replace(/<\/?\w+_error>/g, '')
    .split('\n')
    .map((line) =>
      line
        .slice(0, LONGEST_LINE)
        .replace(/[━─═]{4,}/g, '')
        .trim(),
    )
    .filter((line) => line !== '' && !/^exit code:? \d+$/i.test(line));
}

/** A compiler that names a lint rule only in a closing note has said what the rule wants in the finding's headline. */
export function withHeadline(lines: readonly string[], index: number, rule: string): string | undefined {
  if (!lines[index]?.startsWith('= ')) return undefined;
  const above = lines.slice(Math.max(0, index - LONGEST_FINDING), index);
  return `${above.findLast((line) => /^(?:error|warning): /.test(line)) ?? 'error:'} [${rule}]`;
}

function undrawn(output: string): string {
  if (!output.includes('~')) return output;
  return output
    .replace(DRAWN_ERROR, (_, speaker: string, message: string) => `${speaker}:${message.replace(/\n *\|/g, '')}`)
    .replace(DRAWN_PARSER_ERROR, 'ParserError: $1');
}
