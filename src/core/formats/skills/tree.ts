// The knowledge tree of an imported agent, which rates what it can do in each category. Forge only reads it.
import * as z from 'zod';
import { parseYaml, type CheckProblem } from '../../base';
import { warningIn, type Gap } from '../../guidance';
import type { Store } from '../../store';
import { FORGED, type ForgedSkill } from './registry';

const TREE = 'world/knowledge/tree/_tree.yaml';

const Category = z.object({ confidence: z.number().nullish(), capability_level: z.string().nullish() });
type Category = z.infer<typeof Category>;
const Tree = z.object({ nodes: z.record(z.string(), Category.nullable()).nullish() }).nullable();

const EXPLOIT_OR_ABOVE = /^(?:EXPLOIT|MASTER)$/i;
const EXPLOIT_CONFIDENCE = 0.6;

export function readConfidences(store: Store): Map<string, number> {
  return new Map(
    [...readTree(store)].flatMap(([key, { confidence }]) => (confidence == null ? [] : [[key, confidence]])),
  );
}

/** Each forged skill should belong to a category at EXPLOIT or above. A store without a tree has nothing to hold them against. */
export function checkTree(store: Store, forged: readonly ForgedSkill[], gaps: readonly Gap[]): CheckProblem[] {
  const tree = readTree(store);
  if (tree.size === 0) return [];
  return forged.flatMap(({ name, line, category: own, gap_ref: gapId }) => {
    const warning = (code: string, message: string): CheckProblem =>
      warningIn(code, store.path(FORGED.name), `${name} ${message}.`, line);
    const key = own || gaps.find((gap) => gap.id === gapId || gap.forged_into === name)?.category;
    if (!key) return warning('category-missing', 'has no "category" of the knowledge tree, here or in its gap');
    const category = tree.get(key);
    if (!category) return warning('category-unknown', `belongs to ${key}, which is not in the knowledge tree`);
    const lack = lackOf(category);
    return lack ? warning('confidence-low', `belongs to ${key}, ${lack}`) : [];
  });
}

/** The tree's own level counts, since its thresholds can be configured. */
function lackOf({ capability_level: level, confidence }: Category): string | undefined {
  if (level) return EXPLOIT_OR_ABOVE.test(level) ? undefined : `which is at ${level}, below EXPLOIT`;
  if (confidence == null) return 'which has no capability level or confidence';
  return confidence >= EXPLOIT_CONFIDENCE
    ? undefined
    : `where confidence is ${confidence}, and EXPLOIT starts at ${EXPLOIT_CONFIDENCE}`;
}

function readTree(store: Store): Map<string, Category> {
  const tree = store.tolerate(TREE, () => parseYaml(store.readText(TREE) ?? '', Tree, store.path(TREE)));
  return new Map(Object.entries(tree?.nodes ?? {}).map(([key, category]) => [key, category ?? {}]));
}
