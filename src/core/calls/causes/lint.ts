import { inlineCode } from '../../base';
import { purposeOf } from '../purpose';
import { templateOf } from '../template';
import { isEveryday } from './code';
import { listOf, type Cases, type Kind, type Story } from './kind';
import { knownDemand, limitIn, quotedDemand } from './lint-rules';

/** How far below a headline the note can be that names its rule. */
const LONGEST_FINDING = 14;

/** A linter's finding. The noun is the language, which stands for its linter. */
export const lint: Kind = {
  name: 'lint',
  fault: 'source',
  scope: 'repository',
  isFact: true,
  isFinding: true,
  patterns: [
    [/^\d+:\d+\s+(?:error|warning)\s.*\s(?<name>@?[a-z][\w/-]*[/-][\w-]+|(?<=\s{2})[a-z]+)$/, 'js'],
    [/^[x×!⚠] [a-z-]+\((?<name>[a-z][\w/-]+)\): /, 'js'],
    [/^[✖✗×] .*\s\[(?<name>[a-z]+(?:-[a-z]+)+)\]$/, 'commit'],
    /:\d+(?::\d+)?:? (?:[CWEF]: (?:\[\w+\] )?)?(?<name>[A-Za-z]+(?:\/[A-Za-z][\w-]+)+)(?::|\s|$)/,
    /(?:^|(?::\d+(?::\d+)?|\d\)):? (?:error |warning )?|\^-+\^? )(?<name>(?!TS|CS|MSB|NU)[A-Z]{1,4}\d{3,4})\b[ :/]/,
    /(?::\d+(?::\d+)?: |^\[\w+\] \S+:\[?\d).*\s[([](?<name>(?!REDACTED)[a-zA-Z][\w/@-]{2,})[)\]]$/,
    [/^(?:error|warning): [a-z`]/, 'rs'],
  ],
  read({ call, line, lines, index, failed, name, noun }) {
    if (noun === 'rs') {
      if (!lines[index + 1]?.startsWith('-->') || !/clippy/.test(call.input + call.output)) return undefined;
      const note = /clippy(?:::|\S*#)([\w-]+)/.exec(lines.slice(index, index + LONGEST_FINDING).join(' '));
      return { key: `rs:${templateOf(line.replace(/^\w+: /, ''))}`, name: note?.[1]?.replaceAll('-', '_') ?? line };
    }
    // Most warnings fail nothing. Type checkers name their errors as linters name rules, but no habit prevents them.
    if ((!failed && /\bwarning\b|^[!⚠]/.test(line)) || name === 'typecheck') return undefined;
    const whole = /[a-z]{2} [a-z]+ [a-z]{2}/i.test(line)
      ? line
      : `${line} ${/^[×!i✖⚠] .*/.exec(lines[index + 1] ?? '')?.[0] ?? ''}`;
    const extension = /\.(\w+)[:(]\d/.exec(line)?.[1] ?? { SC: 'sh', MD: 'md' }[name?.slice(0, 2) ?? ''] ?? 'py';
    const language = noun ?? extension.replace(/^[cm]?[jt]sx?$/, 'js').replace('mdx', 'md');
    return { key: [language, name, limitIn(whole)].filter(Boolean).join(':'), noun: language, line: whole };
  },
  problem(story) {
    const rules = rulesOf(story).map(({ name, line }) => (name.includes(' ') ? story.quote(line) : inlineCode(name)));
    const why = story.cure?.kind === 'directory' ? " elsewhere, for want of the project's settings" : '';
    const checker = story.ownCommand && !story.ownCommand.includes('fix') ? story.ownCommand : story.subject;
    return `${inlineCode(checker)} keeps failing on ${listOf(rules, 'and')}${why}`;
  },
  advice(story) {
    const { cure, subject, ownCommand = subject } = story;
    if (cure?.kind === 'step') return `Run ${inlineCode(cure.text ?? '')} after editing, before you check or commit`;
    if (cure?.kind === 'directory') return cure.value === '.' && `Run ${inlineCode(subject)} from the repository root`;
    if (cure && cure.kind !== 'reword') return undefined;
    const demands = new Set(
      rulesOf(story).map(({ name, line }) => knownDemand(name, line) ?? quotedDemand(name, line, story.quote)),
    );
    const all =
      purposeOf(ownCommand) === 'lint' && !story.isPrescribed
        ? `${[...demands].join(', ')}, and run ${inlineCode(ownCommand)} before you commit`
        : listOf([...demands], 'and');
    return all.charAt(0).toUpperCase() + all.slice(1);
  },
};

/** The commonest rules. Beside the first, only those that can be said as something to do. */
function rulesOf({ names }: Story): Story['names'] {
  const [first] = names;
  const isFrequent = (conversations: number): boolean =>
    conversations > 1 && conversations * 4 >= (first?.conversations ?? 0);
  return names
    .filter((each) => each === first || (isFrequent(each.conversations) && knownDemand(each.name, each.line)))
    .slice(0, 4);
}

/** What an unfinished edit leaves behind, which no habit prevents. */
export function isLeftover(line: string): boolean {
  return isEveryday(line) && !/not checked|doc/i.test(line);
}

export const cases: Cases = [
  ['flake8', 'shop/a.py:9:80: E501 line too long (91 > 79 characters)', 'lint:py:E501:79'],
  [
    'eslint .',
    '4:7  error  Unexpected any  @typescript-eslint/no-explicit-any',
    'lint:js:@typescript-eslint/no-explicit-any',
  ],
  ['make lint', 'a.go:4:2: Error return value is not checked (errcheck)', 'lint:go:errcheck'],
  ['cargo clippy', 'error: unneeded `return` statement\n --> a.rs:2:5', 'lint:rs:unneeded # statement'],
  ['git commit -m x', '✖   type may not be empty [type-empty]', 'lint:commit:type-empty'],
];
