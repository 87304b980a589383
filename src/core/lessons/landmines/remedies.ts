// Says in a person's words what to do about it.
import { inlineCode } from '../../text/markdown';
import type { Change } from './failure';

const LONGEST_EXAMPLE = 120;
const PLACEHOLDER = /^<\w+>$/;
/** A call of one of the agent's own tools, such as `Read src/a.ts`, which nobody can type. */
const TOOL_CALL = /^[A-Z][a-z]+ (?=\S+$)/;

/** A change as an instruction, with the command that worked. No full stop. */
export function describeChange({ kind, value, from = '', text = value }: Change, working: string): string {
  const example = inlineCode(working.replace(TOOL_CALL, ''));
  const asIn = (instruction: string): string =>
    working === text || working.length > LONGEST_EXAMPLE ? instruction : `${instruction}, as in ${example}`;
  switch (kind) {
    case 'escalate':
      return 'Ask for escalated permissions to run it outside the sandbox';
    case 'unwrap':
      return asIn(`Drop the ${inlineCode(value)} prefix`);
    case 'wrap':
      return asIn(`Run it through ${inlineCode(value)}`);
    case 'program':
      return asIn(`Use ${inlineCode(value)} instead of ${inlineCode(from)}`);
    case 'quote':
      return asIn('Quote the pattern');
    case 'variable':
      return asIn(`Set ${inlineCode(text)}`);
    case 'directory':
      return value === '.'
        ? `Run ${example} from the repository root`
        : `Run it from the ${inlineCode(value)} directory, as in ${inlineCode(`cd ${value} && ${working}`)}`;
    case 'anchor':
      return 'Use absolute paths, or `cd` to the repository root first';
    case 'move':
      return asIn(`Look in ${folder(value)} instead of ${folder(from)}`);
    case 'replace':
      if (PLACEHOLDER.test(value)) return asIn('Give it the right value');
      if (!from) return `Give the variable another name${text === value ? '' : `, such as ${inlineCode(text)}`}`;
      return TOOL_CALL.test(working)
        ? `Use ${inlineCode(value)} instead`
        : asIn(`Use ${inlineCode(value)} instead of ${inlineCode(from)}`);
    case 'drop':
      return asIn(`Leave out ${inlineCode(value)}`);
    case 'single':
      return asIn('Give it one at a time');
    case 'widen':
      return asIn('Run it without naming files');
    case 'step':
      return `Run ${inlineCode(text)} first`;
    case 'setting':
      return /^(?:offset|limit)$/.test(value)
        ? 'Read in parts with `offset` and `limit`, or search with grep'
        : `Pass ${inlineCode(text)} to the tool`;
    case 'value':
      return asIn(`Pass ${inlineCode(value)}`);
    case 'add':
      return asIn(`Add ${inlineCode(text)}`);
    case 'indentation':
      return `Copy the indentation exactly from the file, which uses ${value}, or match one short line without its leading whitespace`;
    case 'characters':
      return `Copy the ${value} exactly from the file, or match one short line of plain text`;
    case 'instead':
    case 'next':
      return working.length > 70 ? `Use ${inlineCode(value)} instead` : asIn(`Use ${inlineCode(value)} instead`);
    case 'reword':
      if (PLACEHOLDER.test(text)) return asIn('Give it the right value');
      return `Write it as in ${inlineCode(text)}`;
    case 'edit':
      return value ? `Edit ${inlineCode(value)}` : 'Edit the source';
    case 'retry':
      return `Run ${example} again`;
  }
}

function folder(path: string): string {
  return path === '' ? 'the repository root' : inlineCode(`${path}/`);
}
