// Holds a landmine against the project as it is today.
import { posix } from 'node:path';
import { PACKAGE_MANAGERS, TOOL_RUNNERS, groupBy, inlineCode } from '../../base';
import { purposeOf } from '../../calls';
import { lackedBy, scriptIn, type Checkout } from '../checkout';
import type { Cure } from './cure';
import { commonest, conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';
import type { Successes } from './foresee';
import { unseen } from './remedy';

export interface Holdings {
  checkout: Checkout;
  successes: Successes;
}

const RUNNERS = [...PACKAGE_MANAGERS.split('|'), 'make', 'just', 'mise', 'cargo'];
const RUNS_PACKAGE_SCRIPTS = new RegExp(`^(?:${PACKAGE_MANAGERS}) run$|^(?:pnpm|yarn)$`);

/** Why today's checkout shows that a mistake can no longer be made. */
export function whyOver(group: readonly Occurrence[], { sizeOf, scripts }: Checkout): string | undefined {
  const { kind, name = '', noun, failing, shape } = typicalOf(group);
  const fromRoot = !shape.marks.some((mark) => /^in:(?!\.$)|^word:--?(?:filter|workspace|w|C|cwd|prefix)$/.test(mark));
  if (kind === 'path' && !noun && fromRoot && (sizeOf(name) ?? 'missing') !== 'missing')
    return `${inlineCode(name)} exists now.`;
  if (kind === 'usage' && fromRoot && scripts.has(name) && scriptIn(failing))
    return `The project has a ${inlineCode(name)} ${noun} now.`;
  const isSmall = (each: Occurrence): boolean => (sizeOf(each.name ?? '') ?? 'large') !== 'large';
  return kind === 'size' && name && group.every(isSmall) ? `${inlineCode(name)} is gone or small now.` : undefined;
}

/** What a cure needs that today's checkout lacks. */
export function whatIsMissing(
  group: readonly Occurrence[],
  { kind, value, text = value }: Change,
  checkout: Checkout,
): string | undefined {
  const namesPath = /^(?:move|directory|edit)$/.test(kind) || (kind === 'replace' && kindOf(group).name === 'path');
  if (namesPath) return value && checkout.sizeOf(posix.normalize(value)) === 'missing' ? value : undefined;
  const command = TOOL_RUNNERS.split('|').includes(text) ? `${text} ${typicalOf(group).shape.program}` : text;
  const atRoot = group.every(({ shape }) => shape.marks.includes('in:.'));
  return atRoot || !scriptIn(command) ? lackedBy(command, checkout) : undefined;
}

/** A cure in the project's own terms: its formatter in place of a bare one, or a script that supplies what the command lacks. */
export function ownCure(group: readonly Occurrence[], cure: Cure | undefined, history: Holdings): Cure | undefined {
  const { name: kind, fault } = kindOf(group);
  if (kind === 'format' && cure?.change.kind === 'step') {
    const value = ownCommand(
      cure.change.value,
      history,
      (name, body) => purposeOf(name) === 'format' && !/check/.test(name + body),
      /--write/,
    );
    return value ? { ...cure, change: { kind: 'step', value, text: value } } : cure;
  }
  const { subject } = typicalOf(group);
  const wraps = new RegExp(`(?: -- |=\\S+ |env).*\\b${purposeOf(subject)}\\b`);
  const value =
    !cure &&
    fault === 'setup' &&
    ownCommand('', history, (name, body) => !subject.endsWith(` ${name}`) && wraps.test(body));
  return value ? unseen({ kind: 'instead', value, text: value }, 0) : cure;
}

/**
 * Of the project's scripts that `fit`, the one that agents ran with most success, or else one that plainly runs the `tool`.
 * None, when the `bare` command is itself one.
 */
export function ownCommand(
  bare: string,
  { checkout: { scripts }, successes }: Holdings,
  fits: (name: string, body: string) => boolean,
  tool?: RegExp,
): string | undefined {
  if (scripts.has(bare.replace(/.* /, ''))) return undefined;
  const suitable = new Map([...scripts].filter(([name, { body }]) => fits(name, body)));
  const runs = RUNNERS.flatMap((program) => successes(program)).flatMap(({ marks, uses }) => {
    const [, runner, name = ''] = /^does:(.*) (\S+)$/m.exec(marks.join('\n')) ?? [];
    return runner && scripts.has(name) ? uses.map(({ conversationId }) => ({ runner, name, conversationId })) : [];
  });
  const fitting = groupBy(
    runs.filter(({ name }) => suitable.has(name)),
    ({ runner, name }) => `${runner} ${name}`,
  );
  const [[best, uses = []] = []] = [...fitting].sort(
    ([, left], [, right]) => conversationsIn(right) - conversationsIn(left),
  );
  if (conversationsIn(uses) > 1) return best;
  const plain = [...suitable].find(([, { body }]) => tool?.test(body));
  if (!plain) return undefined;
  const [manager] = commonest(
    runs.flatMap((run) => (RUNS_PACKAGE_SCRIPTS.test(run.runner) ? run.runner : [])),
    1,
  );
  const [name, { runner = manager }] = plain;
  return runner && `${runner} ${name}`;
}
