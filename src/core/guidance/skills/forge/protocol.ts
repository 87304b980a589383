// What the steps of a finished skill amount to.
import { inlineCode, outlineOf, sharedCount, splitFrontMatter, terms } from '../../../base';
import { headerOf } from '../library';
import { isRoutine, readStep } from './steps';
import { RISK } from './template';

/** A name lists its steps when this share of its words are theirs. */
const LISTED = 2 / 3;

/**
 * `isBare`: its numbered steps hold commands and no word on why. `isChain`: they are also no job, being a routine of
 * checks and commits, or having no name but the list of themselves.
 */
export function readProtocol(text: string): { isBare: boolean; isChain: boolean } {
  const outline = outlineOf(splitFrontMatter(text).body);
  let isInStep = false;
  const parts = outline.blocks.filter((block) => {
    if (block.type === 'heading') isInStep = /^#+ Step \d/.test(outline.sourceOf(block));
    return isInStep;
  });
  const commands = parts.flatMap((block) => (block.type === 'code' ? block.value : []));
  const said = parts
    .filter(({ type }) => type !== 'code' && type !== 'heading')
    .map((block) => outline.sourceOf(block));
  const isBare = commands.length > 0 && said.every((words) => words.includes(RISK));
  const name = String(headerOf(text).name);
  const own = terms(parts.map((block) => outline.sourceOf(block)).join(' '));
  const isListed = name.includes('-and-') && sharedCount(terms(name), own) >= terms(name).size * LISTED;
  const isAllCommands = commands.length * 2 >= parts.length - said.length;
  const steps = commands.map((command) => readStep(inlineCode(command)));
  return { isBare, isChain: isBare && (isListed || (isAllCommands && isRoutine(steps))) };
}
