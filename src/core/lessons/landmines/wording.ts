import { tally, unique } from '../../text/collections';
import { inlineCode } from '../../text/markdown';
import { isRisky } from '../../calls/risk';
import type { Lesson } from '../lesson';
import { isFinding } from './cause';
import { conversationsIn, isVaried, type Change, type Occurrence } from './failure';
import type { Fix } from './fixes';
import { kindOf } from './judge';
import { reasonIn } from './masking';
import { describeProblem, quote, typicalOf, whoOf } from './problems';
import { describeChange } from './remedies';

type Wording = Pick<Lesson, 'title' | 'rule' | 'failing' | 'error' | 'fix' | 'working' | 'riskyFix'>;

const SHELL_ADVICE: Record<string, string> = {
  glob: 'Quote globs that are meant for the program',
  variable: 'Choose another variable name',
  exclamation: 'Write the script without `!` and `!=`, or put it in a file',
  assignment: "Write `$env:NAME='value';` instead",
  equals: 'Quote such words',
  backticks: 'Use single quotes, or pass the text in a file',
  syntax: 'Write commands for the shell in use, and check their quoting',
};
const OPERATOR_ADVICE: Record<string, string> = {
  '&&': 'Separate commands with `;`',
  '<<': "Pipe in a here-string instead, with `@'` ending its first line and `'@` opening its last",
};
const ASKS_FOR_SCHEMA = /schema|\bdescribe\b|table_info|\\d\b|show columns/i;

/** A title that says what goes wrong, and a rule that says what to do and why. */
export function wordLesson(
  group: readonly Occurrence[],
  fix: Fix | undefined,
  scope: Lesson['scope'],
  conditions: readonly string[],
): Wording {
  const kind = kindOf(group);
  const typical = typicalOf(group.filter((each) => each.kind === kind));
  const alike = fix?.cured.filter((each) => each.key === typical.key) ?? [];
  const example = alike.find((each) => each.name === typical.name) ?? alike[0] ?? fix?.cured[0] ?? typical;
  const title = titleOf(group, fix, scope) + describeConditions(group, conditions);
  const failing = withVariables(example.failing, (name) =>
    isUsual(
      name,
      group.map((each) => each.failing),
    ),
  );
  const shown = { title, failing, error: example.line };
  const says = kind === 'blocked' ? reasonIn(typical.line) : kind === 'rule' ? demandOf(group, typical) : '';
  const reason = says ? `${title}, which ${kind === 'rule' ? 'reports' : 'says'} ${quote(says)}` : title;
  if (!fix) {
    const advice = scope === 'sandbox' ? 'Ask to run it outside the sandbox' : precaution(group, typical);
    return { ...shown, rule: `${reason}. ${advice}.`, fix: null };
  }

  const cures = fix.cured.map((each) => each.recovery?.working);
  const working = withVariables(
    example.recovery?.working ?? '',
    (name) => name === fix.change.value || failing.includes(`${name}=`) || (fix.worked >= 3 && isUsual(name, cures)),
  );
  const instruction = instructionOf(group, fix, working);
  const riskyFix =
    isRisky(instruction) || isRisky(fix.change.text ?? '') || (isRisky(working) && !isRisky(example.failing));
  // A line of source belongs on the lesson's page. In a rule it goes stale, and means little out of its file.
  const general = kind === 'rule' && fix.change.kind === 'edit' ? precaution(group, typical) : instruction;
  const safe = riskyFix ? caution(group, typical) : general;
  return {
    ...shown,
    rule: `${reason}. ${safe}.`,
    fix: instruction,
    working: spelledOut(fix.change, working),
    ...(riskyFix ? { riskyFix: true } : {}),
  };
}

/** Such as " when `CI=1` is set". A variable keeps its value only if that was always the same. */
function describeConditions(group: readonly Occurrence[], variables: readonly string[]): string {
  const shown = variables.slice(0, 2).map((name) => {
    const typed = unique(group.map(({ failing }) => failing.split(' ').find((word) => word.startsWith(`${name}=`))));
    return inlineCode((typed.length === 1 && /^\w+=[\w./-]+$/.exec(typed.join())?.[0]) || name);
  });
  return shown.length === 0 ? '' : ` when ${shown.join(' and ')} ${shown.length > 1 ? 'are' : 'is'} set`;
}

/** An example without the variables that were set for some other reason. */
function withVariables(command: string, matters: (name: string) => boolean): string {
  const [opening = ''] = /^(?:env )?(?:\w+=(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s;"'$]|\$(?!\())* )+/.exec(command) ?? [];
  const kept = opening
    .split(/ (?=\w+=)/)
    .filter((variable) => variable.includes('=') && matters(variable.split('=', 1).join()));
  return [...kept.map((variable) => variable.trim()), command.slice(opening.length)].join(' ');
}

function isUsual(variable: string, commands: readonly (string | undefined)[]): boolean {
  return commands.filter((command) => command?.includes(`${variable}=`)).length >= 0.7 * commands.length;
}

/** The call that worked, with whatever made the difference but is not part of the command. */
function spelledOut({ kind, value, text = value }: Change, working: string): string {
  if (kind === 'step' && text !== working) return `${text} && ${working}`;
  if (kind === 'directory')
    return value === '.' ? `${working}  # from the repository root` : `cd ${value} && ${working}`;
  return kind === 'escalate' || kind === 'setting' ? `${working}  # ${text}` : working;
}

function titleOf(group: readonly Occurrence[], fix: Fix | undefined, scope: Lesson['scope']): string {
  const problem = describeProblem(group, 'recurring');
  const cause = kindOf(group);
  const { kind, value = '', text = value } = fix?.change ?? {};
  const who = whoOf(group);
  const fails = `${who} ${who.includes(' and ') ? 'fail' : 'fails'}`;
  if (kind === 'indentation') return `Edits miss when their indentation differs from the file's ${value}`;
  if (kind === 'characters') return `Edits miss when their ${value} differ from the file's`;
  if (kind === 'quote' && cause === 'path')
    return `${who} cannot find a path with special characters, such as ${inlineCode(typicalOf(group).name ?? '')}`;
  if (kind === 'directory' && cause !== 'directory') return `${fails} in the wrong working directory`;
  if (isVaried(group) && ['code', 'other'].includes(cause)) {
    if (kind === 'step' && !isRisky(text)) return `${fails} until ${inlineCode(text)} has run`;
    if (kind === 'wrap' || kind === 'variable' || kind === 'add') return `${fails} without ${inlineCode(value)}`;
  }
  // A missing wrapper shows itself in more than one way, and a reader should recognise each.
  const others = kind === 'wrap' ? group.filter((each) => each.kind !== cause) : [];
  const frequent = conversationsIn(others) >= 2 && others.length * 3 >= group.length;
  if (frequent) return `${problem}, and ${describeProblem(others, 'recurring')}`;
  return scope === 'sandbox' ? `${problem} inside the sandbox` : problem;
}

function instructionOf(group: readonly Occurrence[], { change, alternatives }: Fix, working: string): string {
  if (change.kind === 'step' && isFinding(kindOf(group))) {
    return `Run ${inlineCode(change.text ?? change.value)} after editing, before you check or commit`;
  }
  const typical = typicalOf(group);
  if ((change.kind === 'edit' || change.kind === 'reword') && typical.kind === 'rule') {
    return `${precaution(group, typical)}${change.text ? `, as in ${inlineCode(change.text)}` : ''}`;
  }
  if (change.kind === 'reword' && typical.noun === 'exclamation') return precaution(group, typical);
  if (typical.name === '<<') return precaution(group, typical);
  if (typical.key.endsWith(':schema')) {
    const nouns = `${typical.noun?.replace(/y$/, 'ie')}s`;
    const advice = ASKS_FOR_SCHEMA.test(working) ? `Look the ${nouns} up first` : `Ask only for ${nouns} that exist`;
    return `${advice}, as in ${inlineCode(working)}`;
  }
  if (change.kind === 'instead' && typical.kind === 'folder') return precaution(group, typical);
  if (change.kind === 'retry' && typical.kind === 'format')
    return 'The check rewrites the files itself, so `git add` them again and repeat it';
  if (change.kind === 'retry') return 'It is flaky, so run it again before you look for a cause';
  if (change.kind === 'instead' && alternatives.length > 0) {
    const [last, ...rest] = [change.value, ...alternatives].map(inlineCode).reverse();
    return `Use ${rest.reverse().join(', ')} or ${last} instead`;
  }
  return describeChange(change, working);
}

/** What follows from the cause alone, when no fix was seen. */
function precaution(group: readonly Occurrence[], { kind, noun, name = '', failing, line }: Occurrence): string {
  const precautions: Partial<Record<Occurrence['kind'], string>> = {
    blocked: `Do not run ${inlineCode(failing)}`,
    shell: Object.hasOwn(OPERATOR_ADVICE, name) ? OPERATOR_ADVICE[name] : SHELL_ADVICE[noun ?? ''],
    program: `Do not count on ${inlineCode(name)}`,
    usage: `Check which ${noun?.replace(/y$/, 'ie')}s exist${/script|target|task/.test(noun ?? '') ? ', and that you are in the right directory' : ' instead of guessing'}`,
    size: 'Search instead, or ask for a part at a time',
    directory: 'Return to the repository root after `cd`, or use absolute paths',
    service: 'Check that the service is up first',
    variable: `Set ${inlineCode(name)} first`,
    stray: `Check ${inlineCode(name)} before blaming your change`,
    module: `Do not count on ${inlineCode(name)} being installed`,
    timeout: 'Allow more time, or run it in the background',
    path: 'Search for the file instead of guessing its path',
    folder: 'List it with `ls`, and read the files inside',
    format: 'Run the formatter after editing',
    rule:
      /\d:|\d\s{2}/.test(line) || !/ commit\b/.test(failing)
        ? 'Write code that satisfies it from the start'
        : 'Write a message that satisfies it',
  };
  return precautions[kind] ?? 'No fix is known yet, so do not retry it unchanged';
}

/** Stands in the rule for a fix that destroys something or skips a check. */
function caution(group: readonly Occurrence[], { name = '' }: Occurrence): string {
  return kindOf(group) === 'stray'
    ? `Check ${inlineCode(name)} before blaming your change, and ask before clearing it`
    : 'Ask before working around this, since the known fix is destructive or skips a check';
}

/** A rule's commonest message, without the names from the source that differ between its findings. */
function demandOf(group: readonly Occurrence[], { name = '' }: Occurrence): string {
  const messages = group.flatMap((each) => (each.name === name ? messageOf(each.line, name) : []));
  const general = messages.map((message) =>
    message.replace(/(?<!\w)(['"`])[^'"`]+\1(?!\w)/g, (quoted) =>
      messages.every((each) => each.includes(quoted)) ? quoted : '…',
    ),
  );
  return tally(general)[0]?.[0] ?? '';
}

/** What a linter says of a rule, without the file, the rule's name and the decoration. */
function messageOf(line: string, rule: string): string {
  const [before = '', after = ''] = line.split(rule);
  const message = after.length > 12 ? after : before.replace(/^.*?\d(?::\d+)*[:\s] ?|\s*[([]$/g, '');
  return message
    .replace(/^(?:[^\p{L}'"`]|[A-Z]{5,}\b|(?:error|warning|info|style)(?=\)?:|\s+[A-Z]|$)|[A-Z]\d{3,4}:)+/u, '')
    .replace(/ \[\w+: .*\]$/, '')
    .replace(/(?<=\w \w+ \w+): .*/, '')
    .trim();
}
