import { day, inlineCode, lineAt, unique } from '../../base';
import type { Guidance } from '../../guidance';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { unlessRedrafted, type ScanSource } from './source';

const PLACEHOLDER = /(?<![${])\{\{([A-Z][A-Z0-9_]*)\}\}/g;
/** These are filled each time a workflow runs. */
const AT_RUN_TIME =
  /^(?:DATE|SPRINT_ID|TASK_ID|ROLE|MODEL|PHASES|INPUT|OUTPUT|COST|ARGUMENTS|KB_PATH|TOTAL_\w+|\w+_TOKENS|CACHE_(?:READ|WRITE))$/;

/** One proposal for each file that has placeholders which the project's own facts settle. */
export const PLACEHOLDERS: ScanSource = {
  draft: (inputs) => inputs.guidance.flatMap((file) => draftFill(inputs, file) ?? []),
  whyGone: unlessRedrafted('placeholder', 'Its placeholders were filled or have changed.'),
};

/** The keys that a project is expected to fill once. */
export function placeholdersIn(text: string): string[] {
  return unique([...text.matchAll(PLACEHOLDER)].map((match) => match[1] ?? '')).filter((key) => !AT_RUN_TIME.test(key));
}

function draftFill({ facts, now }: Inputs, { path, text }: Guidance): ProposalDraft | undefined {
  const keys = placeholdersIn(text);
  const filled = [...facts].filter(([key]) => keys.includes(key));
  const left = keys.filter((key) => !facts.has(key));
  if (filled.length === 0) return undefined;
  const named = (names: string[]): string => names.map((key) => inlineCode(`{{${key}}}`)).join(', ');
  return {
    category: 'placeholder',
    source: 'placeholder',
    author: 'forge',
    topic: `placeholder:${path}:${filled.map(([key]) => key).sort()}`,
    title: `Fill ${named(filled.map(([key]) => key))} in ${inlineCode(path)}`,
    rationale: 'Agents read these placeholders as they stand, and the project gives each value in only one way.',
    changes: [
      { path, before: text, after: text.replace(PLACEHOLDER, (whole, key: string) => facts.get(key)?.value ?? whole) },
    ],
    evidence: filled.map(([key, { value, source }]) => ({
      ref: source === '.' ? `file:${path}:${lineAt(text, text.indexOf(`{{${key}}}`))}` : `file:${source}`,
      timestamp: day(now),
      excerpt: value,
      label: key,
    })),
    frictions: [],
    confidence: 'high',
    notes: left.length > 0 ? [`No single source gives ${named(left)}, so that is left for you.`] : undefined,
  };
}
