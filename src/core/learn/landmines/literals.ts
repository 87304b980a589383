import { holdsRiskyCommand, placeholdersFor, withPlaceholders } from '../../calls';
import type { Change, Failure } from './failure';

/** Changes whose words are source code, a message or Forge's own, and no part of a command line. */
const NO_COMMAND: Change['kind'][] = ['edit', 'reword', 'copy', 'escalate'];

/** A failure as advice may tell of it, with a placeholder for each value that is not plainly harmless. */
export function withoutLiterals(failure: Failure): Failure {
  const { failing, line, name, hint, recovery, inVain } = failure;
  const commands = [failing, recovery?.working ?? ''];
  // A part of a command is judged there, where its program and option are known.
  const parts = [...(recovery?.changes ?? []), ...inVain]
    .flatMap(({ kind, value, from = '', text = '' }) => (NO_COMMAND.includes(kind) ? [] : [text || value, from]))
    .filter((part) => !commands.some((command) => command.includes(part)));
  const placeholders = new Map([
    ...commands.flatMap((command) => [...placeholdersFor(command)]),
    ...parts.flatMap((part) => [...placeholdersFor(part, part.includes(' ') ? '' : '… ')]),
  ]);
  const general = (text: string): string => withPlaceholders(text, placeholders);
  const generalChange = (change: Change): Change => ({
    ...change,
    value: general(change.value),
    ...(change.from ? { from: general(change.from) } : {}),
    ...(change.text ? { text: general(change.text) } : {}),
  });
  return {
    ...failure,
    failing: general(failing),
    line: general(line),
    ...(hint ? { hint: general(hint) } : {}),
    // A name is taken from the output, which can put a whole command in its place.
    ...(name ? { name: holdsRiskyCommand(name) && !failing.includes(name) ? '…' : general(name) } : {}),
    ...(recovery
      ? { recovery: { ...recovery, working: general(recovery.working), changes: recovery.changes.map(generalChange) } }
      : {}),
    inVain: inVain.map(generalChange),
  };
}
