// What can be told of a program's output without knowing the cause: its lines, which of them complain, and how the run ended.

const LONGEST_LINE = 300;
/** PowerShell 7 names the speaker, draws the line that it objects to, and only then gives its message behind bars. */
const DRAWN_ERROR = /^([\w-]+):.*\nLine \|\n(?: *\d+ \|.*\n)+ *\| *~+ *((?:\n *\|.*)+)/gm;
/** Windows PowerShell draws the line behind plus signs, and names the speaker last. */
const DRAWN_PARSER_ERROR =
  /^At (?:line|\S+):\d+ char:\d+\n(?:\+.*\n)+(.+)\n(?:.*\n){0,12}? *\+ CategoryInfo +: ParserError.*(?:\n *\+ FullyQualified.*)?/gm;
/** What task runners and test runners put before another program's line. */
const RELAYED = /^(?:(?!\w*sh:)[@\w/-]+:[a-z][a-z:-]*:|[\w-]+\/[\w/-]+ [a-z:-]+:|E(?= {2}))(?:\s+|$)/;

/** How a shell opens its own complaints, in whichever language it numbers the line. */
export const SHELL_PREFIX =
  /^(?:\S*\/)?(?:-?(?:ba|z|da|k)?sh|\(eval\)|fish|ParserError)(?::\s?(?:eval|-c|\p{L}+ ?\d+(?: \p{L}+)?|\d+|[a-z]+(?=:\d)))*:/u;

/** Says that something failed, and nothing of why. */
const TRAILER =
  /\bexit(?:ed)?(?: with)?(?: non-zero)?(?: exit)? (?:code|status)|\((?:code|exit) \d+\)|\bexited \(\d+\)|^\W*(?:error:? )?(?:build |tests? (?:run )?|checks? |task )?(?:fail(?:ed|ures?)?|errors?|aborting)\W*(?:in [\d. ms]+|to rerun.*)?$|task failed|could not compile|failed to push some refs|^traceback|^error trace:|^\+ (?:categoryinfo|fullyqualified)|^(?:error: )?command failed\b|\b\d+ (?:errors?|fail\w*|problems?|issues?|warnings?)\b|\b\d+ \w+ errors?$|\*\*\* .*error \d|\berrors (?:were|occurred)|^usage:|for more information|see above|\blog of this run|^(?:= )?(?:hint|help|note|info|debug)\b|^npm (?:err!|error)(?:$| (?:code|path|command|workspace|location|lifecycle))|\.{4,}\s?failed$|^failed: +\S+(?: \S+)?$|^FAIL\s+\S+\s+(?:[\d.]+m?s|\[\w+ failed\])$|^at\s|^file "|^\[(?:started|completed|failed|skipped)\]|completed with no output/i;

/** A line of a listing, a diff, a program or a list of passing tests. */
export const LISTED =
  /^>?\s*\d+(?: +\d+)?\s*[|│→\t]|^[|│]|^[+-](?:\s{2,}|\t)|^(?:\/\/|\/\*|\* |#\s|(?:\[\S+\] )?\$ |={3} )|[;{]$|^(?:return|throw|raise|if|const|let|var|func|def|except|catch|import|print|echo)\b[ (]|\b(?:console|fmt|logger|log|errors|t)\.\w+\(|^[✓✔]|^\(pass\)|^-* ?PASS|\bPASSED\b|\.\.\. ok$/;

const COMPLAINT =
  /^\W{0,3}(?:\[?(?:error|fatal)(?![\w-])|[\w.:]*(?:Error|Exception)\b)|\b(?:error|fatal): |\b(?:cannot|can't|could not|couldn't|unable to|failed to|not allowed|unsupported|must (?:be|have)|required|refus\w+|rejected|forbidden|deprecated|already exists|requires \S+ \S*\d\S*|to (?:resolve|fix) (?:this|it)|please (?:run|install|use|specify))\b|^caused by: |^bad \w+|\([\w:]+(?:Error|Exception)\)$|\bHTTP [45]\d\d\b|: (?:\w+ ){1,3}error$|^No (?!(?:\w+ ){0,2}(?:error|issue|problem|warning|vulnerabilit|violation|offense|change|difference|conflict|leak|secret|duplicate))(?:[\w-]+ ){1,3}(?:found|matche[ds])\b|\b(?:unrecognized|unknown|invalid) (?:\w+ ){0,2}\w+: |\b(?:does|did)(?: not|n't) (?:contain|match|exist)\b|\b(?:is|are) (?:not supported|ignored by)\b/i;
const WARNING = /^(?:\[\w+\] |\W*)(?:\w+: )?warn(?:ing)?\b|\b[A-Z]\w*Warning: /i;

const RED =
  /(?:^[\s=]*|[,:;|(✖]\s*|\b(?:[Ff]ound|with|Tests|Files)\s+)[1-9]\d* (?:(?:tests? )?fail(?:ed|ing|ures?)?|error(?:s|\(s\))?|problems?|issues?|offenses?|violations?)(?!\w)|^(?:FAIL|FAILED|FAILURE|\W*BUILD FAIL\w+)\b|(?:exited|failed) (?:with )?\(?(?:exit )?code [1-9]|task failed|could not compile|\*\*\* .*Error \d|too many warnings/m;
const GREEN = /\b[1-9]\d* (?:pass(?:ed|ing)?\b|\w+, 0 fail)|^(?:ok\s(?!.*no tests)|PASS\b|OK\b|\W*BUILD SUCCE)/m;

/** Cuts an output into lines that can each be read alone, joining what a program spread over several. */
export function linesOf(output: string): string[] {
  const undrawn = output.includes('~')
    ? output
        .replace(DRAWN_ERROR, (_, speaker: string, message: string) => `${speaker}:${message.replace(/\n *\|/g, '')}`)
        .replace(DRAWN_PARSER_ERROR, 'ParserError: $1')
    : output;
  return undrawn
    .replace(/<\/?\w+_error>/g, '')
    .split('\n')
    .map(bareLine)
    .filter((line) => line !== '' && line !== '…' && !/^exit code:? \d+$/i.test(line));
}

export function bareLine(line: string): string {
  return (/^\s*[{[].{0,400}?"message": ?"([^"]+)"/.exec(line)?.[1] ?? line)
    .slice(0, LONGEST_LINE)
    .replace(/[━─═]{4,}/g, '')
    .trim()
    .replace(RELAYED, '');
}

/** Whether a line could stand for a cause. */
export function isTelling(line: string): boolean {
  return /\p{L}{2}/u.test(line) && !TRAILER.test(line) && !LISTED.test(line) && !/^(?:> \S+@|> [a-z]|-->)/.test(line);
}

export function isComplaint(line: string): boolean {
  return (COMPLAINT.test(line) || SHELL_PREFIX.test(line)) && isTelling(line) && !isWarning(line);
}

export function isWarning(line: string): boolean {
  return WARNING.test(line) && isTelling(line);
}

/** What the last lines of a run say of the whole, which a pipe does not hide. */
export function verdictOf(output: string): 'passed' | 'failed' | undefined {
  const end = output.slice(-500);
  if (RED.test(end.replace(/^.*(?:\(0 errors| corrected|, 0 remaining).*$/m, ''))) return 'failed';
  return GREEN.test(end) ? 'passed' : undefined;
}

/** The sentence in which a program says how to go on, among an error's line and those after it. */
export function hintIn(lines: readonly string[]): string | undefined {
  return lines
    .flatMap((line) => line.replace(/^(?:= )?(?:hint|help|note|tip): /i, '').split(/(?<=\w[.;]) (?=[A-Za-z])/))
    .find(
      (sentence) =>
        /(?:^|^(?:to|if) [^,:]{3,60}[,:] |\b(?:please|try|must|should) )(?:use|run|rerun|set|pass|add|convert|consider|provide|install)\b|did you mean|suggested command/i.test(
          sentence,
        ) &&
        /\S \S/.test(sentence) &&
        !/--help|backtrace|--explain|more information|--stacktrace|--verbose/i.test(sentence),
    );
}
